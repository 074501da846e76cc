package leakguard

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// nameKind is what a learned name names. Of two with one spelling, the earlier counts.
type nameKind uint8

const (
	programName nameKind = iota
	variableName
	hostName
	folderName
	fileName
	identifierName
)

var nameKinds = []string{
	programName: "an internal program", variableName: "a private environment variable", hostName: "a private host",
	folderName: "a path on the product's hosts", fileName: "a private source file", identifierName: "a private identifier",
}

// name is something that a private repo calls its own.
type name struct {
	kind nameKind
	key  string
	// written is how its source spells it, if it is made of words.
	written string
	words   []string
	source  string
	// isSnake says that underscores part its words.
	isSnake bool
	// isCoined says that it can be no English word.
	isCoined bool
	// rare are its words that are neither ordinary nor of the shared surface.
	rare []string
}

func (n *name) outranks(other *name) bool {
	return cmp.Or(cmp.Compare(n.kind, other.kind), cmp.Compare(n.source, other.source)) < 0
}

func wordName(kind nameKind, written string) *name {
	words := wordsOf(written)
	return &name{kind: kind, key: strings.Join(words, ""), written: written, words: words, isSnake: strings.Contains(written, "_")}
}

func exactName(kind nameKind, written string) *name {
	return &name{kind: kind, key: strings.ToLower(written)}
}

// namesDeclaredBy lists what a private file may give a name of its own to.
func (p *Private) namesDeclaredBy(t *text) (names []*name) {
	folders := strings.Split(path.Dir(t.file), "/")
	if isTest(t.file) {
		return nil
	}
	if last := len(folders) - 1; last > 0 && (folders[last-1] == "cmd" || folders[last-1] == "tools") && strings.Contains(t.lower, "package main") {
		names = append(names, wordName(programName, folders[last]))
	} else if folders[last] == "bin" {
		names = append(names, wordName(programName, strings.TrimSuffix(path.Base(t.file), path.Ext(t.file))))
	}
	if t.isCode && len(folders) > 1 {
		names = append(names, exactName(fileName, t.file))
	}
	for start, end := range t.hosts() {
		if isOwnHost(t.lower[start:end], p.product) {
			names = append(names, exactName(hostName, t.lower[start:end]))
		}
	}
	for start, end := range t.systemPaths() {
		for end := range t.deeper(end) {
			folder := path.Base(t.lower[start:end])
			if commonFolders[folder] || isPlaceholder(folder) {
				break
			}
			// Below an ordinary folder, config.yaml is as ordinary.
			if slices.ContainsFunc(wordsOf(folder), func(word string) bool { return !isOrdinary(word) }) {
				names = append(names, exactName(folderName, t.lower[start:end]))
				break
			}
		}
	}
	if isTooling(t.file) {
		return names
	}
	return slices.Concat(names, t.variables(), t.identifiers())
}

func isTest(file string) bool {
	return holdsAny("/"+file, "_test.|.test.|.spec.|/test_|/test/|/tests/|/testdata/|/fixtures/|/e2e/|/examples/|/mock")
}

// Prefixes of the variables that other software reads.
var vendors = wordSet(`aws azure google gcp gcloud github gh gitlab ci docker kubernetes kube otel node npm go cgo python pip java xdg lc ssh git http https no pg postgres mysql redis
sentry datadog dd stripe slack openai anthropic vault consul nomad terraform tf cloudflare cf ld dyld cuda next vite react term ssl`)

// variables lists the names in capitals on the lines that read or set the environment.
func (t *text) variables() (names []*name) {
	isList := strings.Contains(path.Base(t.file), ".env")
	offset := 0
	for line := range strings.Lines(t.text) {
		if offset += len(line); strings.IndexByte(line, '_') < 0 || (!isList && !strings.Contains(t.lower[offset-len(line):offset], "env")) {
			continue
		}
		for start, end := range runs(line, isIdentifier) {
			word := line[start:end]
			if isUpper(word[0]) && strings.Contains(word, "_") && word == strings.ToUpper(word) && !vendors[wordsOf(word)[0]] &&
				(!t.isCode || (start > 0 && strings.IndexByte("\"'`.", line[start-1]) >= 0)) {
				names = append(names, wordName(variableName, word))
			}
		}
	}
	return names
}

var (
	modifiers = wordSet(`export default pub crate async public private protected static abstract final declare create`)
	declarers = wordSet(`func function fn def type class struct enum interface trait table`)
	variables = wordSet(`const var let`)
)

// identifiers lists what a program declares. It goes by the keywords that languages share, so that it serves them all.
func (t *text) identifiers() (names []*name) {
	if !t.isCode && path.Ext(t.file) != ".sql" {
		return nil
	}
	inGroup, offset := false, 0
	for line := range strings.Lines(t.text) {
		isTop, lower := line[0] != ' ' && line[0] != '\t', t.lower[offset:offset+len(line)]
		offset += len(line)
		if isTop && line != "\n" {
			inGroup = line == "const (\n" || line == "var (\n" || line == "type (\n"
		}
		declares := inGroup && len(line) > 1 && line[0] == '\t' && isLetter(line[1])
		if strings.HasPrefix(line, "func (") {
			after := strings.IndexByte(line, ')') + 1
			line, lower, declares = line[after:], lower[after:], after > 0
		}
		for start, end := range runs(line, isIdentifier) {
			word := lower[start:end]
			if strings.ContainsAny(line[:start], "/#*\"'=.") || end > reach {
				break
			}
			if declares && word != "if" && word != "not" && word != "exists" {
				if len(word) >= shortestIdentifier {
					names = append(names, wordName(identifierName, line[start:end]))
				}
				break
			}
			if declares = declares || declarers[word] || (isTop && variables[word]); !declares && !modifiers[word] {
				break
			}
		}
	}
	return names
}

func (p *Private) isRare(word string) bool { return !isOrdinary(word) && !isAmong(word, p.sharedWords) }

// joinsProduct reports whether a word is the product's name and an ordinary word, as acmeadmin is.
func (p *Private) joinsProduct(word string) bool {
	for at := 2; at < len(word)-2; at++ {
		if p.product[word[:at]] && isOrdinary(word[at:]) {
			return true
		}
	}
	return false
}

// isDistinctive reports whether a name is unlikely to be made up a second time.
func (p *Private) isDistinctive(n *name) bool {
	if p.isShared(fold(n.key)) {
		return false
	}
	n.rare = slices.DeleteFunc(slices.Clone(n.words), func(word string) bool { return !p.isRare(word) })
	switch n.kind {
	case programName:
		n.isCoined = slices.ContainsFunc(n.rare, func(word string) bool { return isCoined(word) || p.joinsProduct(word) })
		return len(n.key) >= shortestName && !p.product[n.key] && (len(n.rare) > 0 || len(n.words) > 1)
	case variableName:
		return len(n.rare) > 0 || len(n.words) > 3 || p.product[n.words[0]]
	case identifierName:
		return len(n.key) >= shortestIdentifier && len(n.words) > 1 && len(n.words)+len(n.rare) >= 3
	}
	return true
}
