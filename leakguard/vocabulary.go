package leakguard

import (
	"strings"
	"sync"
)

// isOrdinary reports whether any program, or any sentence, may use a word.
func isOrdinary(word string) bool {
	return len(word) < 2 || strings.Trim(word, "v0123456789") == "" || isAmong(word, ordinaryWords())
}

var ordinaryWords = sync.OnceValue(func() map[string]bool {
	return wordSet(`about abs accept access account action active add addr address admin after agent alias all alloc allow already also an and any api app append apply
archive are arg argument array as assert asset async at attempt attr attribute auth authorization auto available await back backend backoff bad base base64 basic batch be bearer
been before begin being between bin binary bind bit blob block body bool boolean both break browser buf buffer bufio build builder but by byte cache call callback can cancel
cannot case catch cert certificate cfg chan change channel char check checksum child chunk class clean cleanup clear cli client clone close cmd code color column command comment
commit common compare complete component compute conf config configuration conn connect connection console const constructor contain content context continue convert cookie
copy core could count create credential csv ctx current cursor custom daemon data database date day db deadline debug decode def default defer del delay delete deploy desc
description dest detail dev dial dict did diff dir directory disable display do doc does domain done down download driver dst dump duration each echo edit element elif else email
empty enable encode end endpoint ensure entry enum env environment eof equal err errorf error escape event example except exec execute exist exit expect expire expiry export ext
extend extension extra extract fail failure fake false fatal fatalf fetch fi field file filename filepath filter final find finish first fixture flag float float64 flush fmt fn folder
for force form format found from full func function gateway gen generate generic get git github global go got greater group gzip had handle handler has hash have header health help helper hex
home hook host hostname hour how html http https id idle idx if ignore image impl import in include index info init initialize input insert install instance int int32 int64
interface internal interval into invalid io ioutil ip is it item iter its job join json just keep key kind label lang last latest len least length less let level lib limit line link lint list
listen load local lock log logger login logout long lookup loop lower main make manager map marshal match max may me merge message meta metadata method metric middleware migrate migration
millisecond min minute missing mock mode model module more most msg mu multi multiple must mutex name namespace need net network new next nil no node none normalize not now null num number
obj object of off offset ok old on once one only op open operation opt option optional or order os other our out output over override owner package page pagination panic param parameter
parent parse part pass password patch path pattern payload per permission ping pkg please plugin pointer policy poll pool port post prefix prepare pretty prev print printf println private
process prod production profile progress promise prompt prop property proto protocol provider proxy ptr public push put query queue raise random range rate raw re read readonly ready reason receive
record redirect ref refresh regex regexp region register registry release reload remote remove rename render replace reply repo report repository req request require res reset
resolve resource resp response rest result retry return role root route row rule run runtime safe same sanitize save scan schedule schema scheme scope script sdk search second secret secure see seed select self
send serve server service session set setting setup sha256 shell short should show shutdown sign signal signature simple single size skip sleep slice so socket some sort source spec split sprintf sql src ssl
stack start stat state static status stderr stdin stdout step stop storage store str strconv stream string struct sub success such suffix sum support switch sync system table tag target task tcp temp template test
text than that the their them then there these they this those throw time timeout timestamp title tls tmp to token too tool top total trace transport tree trim true try ttl type typeof ui uint uint32 uint64
undefined unique unix unknown unlock unmarshal unsupported until up update upload upper uri url usage use user username utc util uuid val valid validate validation value var variable verbose verify version via view void
wait walk want warn warning was watch we web webhook were what when where whether which while who will window with within without work would wrap write xml yaml yes yield you your zero zip`)
})

// Names that stand for anything of their kind.
var placeholders = wordSet(`example examples sample foo bar baz qux test tests testing dummy fake placeholder some any other xxx x y z a b u
my mine your yours you me yourname myname name user users username someone somebody domain company mycompany yourcompany myapp mydomain yourdomain myhost myuser`)

func isPlaceholder(name string) bool {
	words := wordsOf(name)
	return len(words) == 0 || placeholders[strings.TrimRight(words[0], "0123456789")] || strings.Contains(name, "example")
}
