package leakguard

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
)

// longToken is the least length of a word whose presence in a private repo is remembered.
const longToken = 16

// Private is what private repos hold and do not share. Its methods are safe for concurrent use.
type Private struct {
	// IsWary keeps a name private although a description mentions it.
	IsWary bool

	product map[string]bool

	mutex  sync.Mutex
	routes []route
	// shared holds the folded names of shared surfaces, and sharedWords their words.
	shared, sharedWords map[string]bool
	offered             map[offer]bool

	// All that files teach is held under their numbers, so that Restore can leave some out.
	files []lesson
	// vacant are the numbers of those left out.
	vacant        []int
	prints, marks prints
	// judged holds the name, or nil, of each key that has been looked up.
	judged sync.Map
}

// lesson is a file that was taken in, and the names that it declares as packNames writes them.
type lesson struct{ source, names string }

// A markKind is what a file may hold besides shingles.
type markKind uint64

const (
	nameMark markKind = iota + 1
	seriesMark
	tokenMark
	describedShingle
	describedName
)

func (k markKind) of(hash uint64) uint64 { return (hash ^ uint64(k)*0x9E3779B97F4A7C15) &^ fileBits }

func (k markKind) ofText(text string) uint64 { return k.of(xxhash.Sum64String(text)) }

func (p *Private) hasMark(mark uint64) bool { return len(p.marks.filesWith(mark)) > 0 }

func (p *Private) isShared(folded string) bool {
	return p.shared[folded] || (!p.IsWary && p.hasMark(describedName.ofText(folded)))
}

// NewPrivate starts to learn. The names of the product, its owner and its repos tell its hosts from those of others.
func NewPrivate(product ...string) *Private {
	p := &Private{product: map[string]bool{}, shared: map[string]bool{}, sharedWords: map[string]bool{}, offered: map[offer]bool{}}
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
func (p *Private) Describe(content []byte) { p.DescribeFrom("", "", content) }

// DescribeFrom is Describe for a part of a file, which Restore keeps or leaves out along with that file.
func (p *Private) DescribeFrom(repo, file string, content []byte) {
	t := newText("", content)
	marks := t.shingles(t.words())
	for i, hash := range marks {
		marks[i] = describedShingle.of(hash)
	}
	for start, end := range runs(t.text, isIdentifier) {
		if words := wordsOf(t.text[start:end]); len(words) > 1 {
			marks = append(marks, describedName.ofText(strings.Join(words, "")))
		}
	}
	p.take(lesson{source: repo + "/" + file}, nil, marks)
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
	var shingles, marks []uint64
	if !isTooling(file) {
		shingles = t.shingles(t.words())
	}
	names := p.namesDeclaredBy(t)
	for _, n := range names {
		if marks = append(marks, nameMark.ofText(n.key)); n.kind == hostName {
			marks = append(marks, seriesMark.ofText(seriesOf(n.key)))
		}
	}
	for start, end := range runs(t.text, isAlnum) {
		if token := t.text[start:end]; len(token) >= longToken && strings.ContainsAny(token, "0123456789") {
			marks = append(marks, tokenMark.ofText(token))
		}
	}
	p.take(lesson{repo + "/" + file, packNames(names)}, shingles, marks)
}

func (p *Private) take(l lesson, shingles, marks []uint64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	number := len(p.files)
	if last := len(p.vacant) - 1; last >= 0 {
		number, p.vacant = p.vacant[last], p.vacant[:last]
		p.files[number] = l
	} else {
		p.files = append(p.files, l)
	}
	p.prints.add(shingles, stride, number)
	p.marks.add(marks, 1, number)
}

// holdsToken reports whether a private repo has a long word of a secret.
func (p *Private) holdsToken(secret string) bool {
	for start, end := range runs(secret, isAlnum) {
		if p.hasMark(tokenMark.ofText(secret[start:end])) {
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
