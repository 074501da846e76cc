package leakguard

import (
	"hash/maphash"
	"path"
	"slices"
	"strings"
	"sync"
)

// longToken is the least length of a word whose presence in a private repo is remembered.
const longToken = 16

// Private is what private repos hold and do not share. Its methods are safe for concurrent use.
type Private struct {
	// IsWary keeps a name private although a description mentions it. Set it before anything is taken in.
	IsWary bool

	product map[string]bool
	seed    maphash.Seed

	mutex  sync.Mutex
	sealed sync.Once
	known  map[string]*name
	series map[string]*name
	routes []route
	// shared holds the folded names of shared surfaces, and sharedWords their words.
	shared, sharedWords map[string]bool
	prints              prints
	files               []string
	described           map[uint64]bool
	offered             map[offer]bool
	tokens              map[uint64]bool
}

// NewPrivate starts to learn. The names of the product, its owner and its repos tell its hosts from those of others.
func NewPrivate(product ...string) *Private {
	p := &Private{
		product: map[string]bool{}, seed: maphash.MakeSeed(), known: map[string]*name{}, series: map[string]*name{},
		shared: map[string]bool{}, sharedWords: map[string]bool{}, tokens: map[uint64]bool{}, described: map[uint64]bool{}, offered: map[offer]bool{},
	}
	for _, name := range product {
		for _, word := range append(wordsOf(name), strings.ToLower(name), fold(name)) {
			p.product[word] = !isOrdinary(word) && !providers[word]
		}
	}
	return p
}

// Share marks names and hosts as shared surface.
func (p *Private) Share(names ...string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, name := range names {
		p.shared[fold(name)] = true
		for _, word := range wordsOf(name) {
			for _, stem := range stems(word) {
				p.sharedWords[stem] = true
			}
		}
	}
}

// Describe takes in text that describes shared surface, such as the public part of an OpenAPI document. It is there to be copied.
func (p *Private) Describe(content []byte) {
	t := newText("", content)
	hashes := t.shingles(t.words())
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, hash := range hashes {
		p.described[hash] = true
	}
	for start, end := range runs(t.text, isIdentifier) {
		if words := wordsOf(t.text[start:end]); len(words) > 1 && !p.IsWary {
			p.shared[strings.Join(words, "")] = true
		}
	}
}

// SharePassage lets a text of one file be copied, unless another private file has it too. The names in it stay private.
func (p *Private) SharePassage(repo, file string, content []byte) {
	t := newText("", content)
	hashes := t.shingles(t.words())
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, hash := range hashes {
		p.offered[offer{repo + "/" + file, hash}] = true
	}
}

// offer is a shingle that may be copied from one file.
type offer struct {
	source  string
	shingle uint64
}

// Learn takes in one file of a private repo. Licences, and generated and vendored code, teach nothing.
func (p *Private) Learn(repo, file string, content []byte) {
	if isForeign(file) {
		return
	}
	t := newText(file, content)
	if t.isGenerated() {
		return
	}
	source := repo + "/" + file
	names := p.namesDeclaredBy(t)
	var kept []uint64
	if !isTooling(file) {
		kept = t.shingles(t.words())
	}
	var tokens []uint64
	for start, end := range runs(t.text, isAlnum) {
		if token := t.text[start:end]; len(token) >= longToken && strings.ContainsAny(token, "0123456789") {
			tokens = append(tokens, maphash.String(p.seed, token))
		}
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, n := range names {
		// The same source is named whatever the order of files.
		if n.source = source; p.known[n.key] == nil || n.outranks(p.known[n.key]) {
			p.known[n.key] = n
		}
	}
	p.prints.add(kept, len(p.files))
	p.files = append(p.files, source)
	for _, token := range tokens {
		p.tokens[token] = true
	}
}

func (p *Private) seal() {
	p.sealed.Do(func() {
		for key, n := range p.known {
			if !p.isDistinctive(n) {
				delete(p.known, key)
			} else if n.kind == hostName {
				if other := p.series[seriesOf(key)]; other == nil || n.outranks(other) {
					p.series[seriesOf(key)] = n
				}
			}
		}
	})
}

// holdsToken reports whether a private repo has a long word of a secret.
func (p *Private) holdsToken(secret string) bool {
	for start, end := range runs(secret, isAlnum) {
		if p.tokens[maphash.String(p.seed, secret[start:end])] {
			return true
		}
	}
	return false
}

var foreignFolders = wordSet(`vendor node_modules third_party thirdparty third-party external dist generated licenses`)

// isForeign reports whether a file, by its name, is a licence or was not written by the repo's authors.
func isForeign(file string) bool {
	name := strings.ToLower(path.Base(file))
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool { return foreignFolders[strings.ToLower(folder)] }) ||
		isLicence(file) || holdsAny(name, ".min.|.pb.|_pb2|.gen.|_gen.|generated") || holdsAny(name+"$", ".lock$|-lock.json|-lock.yaml|go.sum|go.mod$|.svg$|.map$")
}

// isLicence reports whether a file is named as a legal notice is. license.go is a program.
func isLicence(file string) bool {
	return !codeExtensions[path.Ext(file)] && holdsAny(strings.ToLower(path.Base(file)), "license|licence|copying|notice|credits|code_of_conduct|code-of-conduct")
}

// isTooling reports whether a file sets up a linter, an editor or a forge, which a team does alike in all its repos.
func isTooling(file string) bool {
	return (strings.HasPrefix(path.Base(file), ".") && !strings.Contains(file, ".env")) || holdsAny("/"+file, "/.github/|/.devcontainer/|/.vscode/|/.idea/|/.husky/") ||
		holdsAny(path.Base(file), "tsconfig|eslint|package.json")
}

func (t *text) isGenerated() bool {
	head := t.lower[:min(len(t.lower), 1500)]
	return strings.Contains(head, "@generated") || (holdsAny(head, "generated") && holdsAny(head, "do not edit|do not modify|don't edit"))
}
