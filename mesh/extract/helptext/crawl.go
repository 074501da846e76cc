// Package helptext reads a CLI's commands and flags from its --help.
package helptext

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sourcegraph/conc/iter"

	"github.com/meshcheck/meshcheck/mesh/contract"
)

// Limits bound a crawl. A command beyond them is incomplete.
type Limits struct {
	Timeout time.Duration // of one run
	Total   time.Duration // of the crawl
	Bytes   int           // that one run prints
	Depth   int
	Pages   int
}

// DefaultLimits leave room for CLIs several times the size of gh.
var DefaultLimits = Limits{Timeout: 10 * time.Second, Total: 3 * time.Minute, Bytes: 1 << 20, Depth: 6, Pages: 2000}

// ErrNoHelp says that the program's own page lists no command and no flag.
var ErrNoHelp = errors.New("its --help lists no commands or flags")

// Binary is a CLI whose help has been read.
type Binary struct {
	// Surface lacks what help hides. Its flags are marked incomplete only where Ask cannot make up for that.
	Surface *contract.Surface

	file    string
	limits  Limits
	nodes   map[string]*node // by path
	answers sync.Map         // of Ask, by question
}

// node is a command that a page lists.
type node struct {
	listing
	words    []string
	parent   *node
	children []*node
	page     *page // nil if it has none that could be understood
}

func (n *node) path() string { return strings.Join(n.words, " ") }

// Crawl runs the file with --help, and then each command that a page lists.
func Crawl(ctx context.Context, file string, limits Limits) (*Binary, error) {
	b := &Binary{file: file, limits: limits, nodes: map[string]*node{}}
	first, err := b.run(ctx, []string{helpFlag})
	if err != nil {
		return nil, err
	}
	root := &node{page: parsePage(first.text, nil)}
	if root.page == nil || len(root.page.commands)+len(root.page.flags) == 0 {
		return nil, fmt.Errorf("%w (it printed %.100q)", ErrNoHelp, firstLine(first.text))
	}
	bounded, cancel := context.WithTimeout(ctx, limits.Total)
	defer cancel()
	room := limits.Pages - 1
	for level := root.branch(); len(level) > 0 && len(level[0].words) <= limits.Depth; {
		level = level[:min(len(level), room)]
		room -= len(level)
		iter.ForEach(level, func(n **node) { b.read(bounded, *n) })
		var next []*node
		for _, n := range level {
			next = append(next, n.branch()...)
		}
		level = next
	}
	b.assemble(root)
	return b, ctx.Err()
}

func (b *Binary) read(ctx context.Context, n *node) {
	got, err := b.run(ctx, slices.Concat(n.words, []string{helpFlag}))
	if err != nil {
		return
	}
	// A program that ignores the word shows a group's page again, which says nothing of this command.
	for group := n.parent; group != nil; group = group.parent {
		if strings.Contains(got.text, group.page.text) {
			return
		}
	}
	n.page = parsePage(got.text, n.words)
}

// branch adds the commands that the node's page lists.
func (n *node) branch() []*node {
	if n.page != nil {
		for _, listed := range n.page.commands {
			n.children = append(n.children, &node{listing: listed, words: slices.Concat(n.words, []string{listed.name}), parent: n})
		}
	}
	return n.children
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line
}
