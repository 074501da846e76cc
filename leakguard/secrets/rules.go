package secrets

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"
)

// ruleSet is gitleaks' configuration. Its own loader would compile every pattern at once.
type ruleSet struct {
	Rules     []*rule
	Allowlist *allowlist

	keywords *automaton
	owners   []int // for each keyword, the index of its rule
	hits     sync.Pool
}

type rule struct {
	ID, Description string
	Regex, Path     *pattern
	SecretGroup     int
	Entropy         float64
	Keywords        []string
	Allowlists      []*allowlist

	anchor func() *anchor
}

var defaultRules = sync.OnceValue(func() *ruleSet {
	set := new(ruleSet)
	if err := toml.Unmarshal([]byte(config.DefaultConfig), set); err != nil {
		panic("gitleaks' built-in rules: " + err.Error())
	}
	var keywords []string
	for i, r := range set.Rules {
		for j, keyword := range r.Keywords {
			r.Keywords[j] = strings.ToLower(keyword)
			set.owners = append(set.owners, i)
		}
		keywords = append(keywords, r.Keywords...)
		r.anchor = sync.OnceValue(func() *anchor { return r.Regex.program().anchorAt(r.Keywords) })
	}
	set.keywords = newAutomaton(keywords)
	set.hits.New = func() any { return new(make([][]int, len(set.Rules))) }
	return set
})

// eachTriggered visits the rules that have a keyword in text, with the keywords' offsets in order.
func (set *ruleSet) eachTriggered(text []byte, visit func(r *rule, hits []int)) {
	pooled := set.hits.Get().(*[][]int)
	defer set.hits.Put(pooled)
	hits := *pooled
	folded := foldToASCII(text)
	set.keywords.scan(folded.text, func(keyword, start int) {
		if folded.parent != nil {
			place, _ := folded.original(span{start, start + 1})
			start = place.start
		}
		owner := set.owners[keyword]
		hits[owner] = append(hits[owner], start)
	})
	for i, starts := range hits {
		if len(starts) > 0 {
			slices.Sort(starts)
			visit(set.Rules[i], starts)
			hits[i] = starts[:0]
		}
	}
}

func (r *rule) appliesTo(path string) bool {
	if r.Path != nil && (path == "" || !r.Path.matches([]byte(path))) {
		return false
	}
	return !slices.ContainsFunc(r.Allowlists, func(a *allowlist) bool { return a.allowsPath(path) })
}

// secretIn locates the secret in a match. Like gitleaks, it matches again without the surroundings,
// and takes the rule's group, or else the first group that is not empty, or else everything.
func (r *rule) secretIn(match []byte) span {
	groups := r.Regex.program().groups(match)
	for i := 1; i < len(groups); i++ {
		if i == r.SecretGroup || r.SecretGroup == 0 && groups[i].end > groups[i].start {
			return groups[i]
		}
	}
	return span{0, len(match)}
}

// entropy is Shannon's, as gitleaks computes it: runes are counted, but divided by the length in bytes.
func entropy(secret []byte) (bits float64) {
	runes := bytes.Runes(secret)
	slices.Sort(runes)
	share := 1 / float64(len(secret))
	for len(runes) > 0 {
		count, _ := slices.BinarySearch(runes, runes[0]+1)
		frequency := float64(count) * share
		bits -= frequency * math.Log2(frequency)
		runes = runes[count:]
	}
	return bits
}
