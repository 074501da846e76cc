package markdown

import (
	"bytes"
	"fmt"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Past these, goldmark's time or memory grows with the square of a page's size.
const (
	maxDepth = 200
	maxCells = 1_000_000
	// maxLinkScan is how many bytes may be searched for the ends of links.
	maxLinkScan = 1 << 28
)

// An excess is a part of a page that is past a limit. It travels as a panic, since goldmark has no other way to stop.
type excess struct {
	offset  int
	message string
}

// Parse runs a parser that has not been used before. For a page that is past a limit it returns an empty tree, and why.
func Parse(p parser.Parser, page []byte) (root ast.Node, problem *fact.Problem) {
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case excess:
			at := fact.Place{Line: 1 + bytes.Count(page[:stop.offset], []byte("\n"))}
			root, problem = ast.NewDocument(), &fact.Problem{Place: at, Message: stop.message, Unread: true}
		default:
			panic(stop)
		}
	}()
	// The watchers come first, and match nothing.
	p.AddOptions(
		parser.WithBlockParsers(util.Prioritized(blockWatcher{parser.NewBlockquoteParser()}, 0)),
		parser.WithInlineParsers(util.Prioritized(&linkWatcher{}, 0)),
		parser.WithParagraphTransformers(util.Prioritized(tableWatcher{}, 0)),
	)
	return p.Parse(text.NewReader(page)), nil
}

func checkDepth(depth int, at text.Segment) {
	if depth > maxDepth {
		panic(excess{at.Start, fmt.Sprintf("it is nested more than %d levels deep", maxDepth)})
	}
}

// blockWatcher is asked wherever a quote could open, and for the marks of lists too.
type blockWatcher struct{ parser.BlockParser }

func (blockWatcher) Trigger() []byte { return []byte(">-+*0123456789") }

func (blockWatcher) Open(parent ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	depth := 0
	for ; parent != nil; parent = parent.Parent() {
		if parent.Kind() != ast.KindList {
			depth++
		}
	}
	_, at := reader.Position()
	checkDepth(depth, at)
	return nil, parser.NoChildren
}

type linkWatcher struct {
	block           ast.Node
	images, scanned int
}

func (*linkWatcher) Trigger() []byte { return []byte("!]") }

func (w *linkWatcher) Parse(block ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	if block != w.block {
		w.block, w.images = block, 0
	}
	line, at := reader.PeekLine()
	if bytes.HasPrefix(line, []byte("![")) {
		w.images++
		checkDepth(w.images, at)
	} else if line[0] == ']' {
		w.images = max(0, w.images-1)
	}
	if target, isLink := bytes.CutPrefix(line, []byte("](")); isLink {
		end := " "
		if target = bytes.TrimLeft(target, " \t"); bytes.HasPrefix(target, []byte("<")) {
			end = ">"
		}
		target, _, _ = bytes.Cut(target, []byte(end))
		if w.scanned += len(target); w.scanned > maxLinkScan {
			panic(excess{at.Start, "it has thousands of links with no space between them"})
		}
	}
	return nil
}

// tableWatcher counts the cells that short rows would be filled up with, too.
type tableWatcher struct{}

func (tableWatcher) Transform(paragraph *ast.Paragraph, reader text.Reader, _ parser.Context) {
	lines := paragraph.Lines()
	for i := range lines.Len() {
		at := lines.At(i)
		line := at.Value(reader.Source())
		if len(bytes.TrimLeft(line, "|-: \t\n")) == 0 && bytes.Count(line, []byte("|"))*(lines.Len()-i) > maxCells {
			panic(excess{at.Start, fmt.Sprintf("it has a table of more than %d cells", maxCells)})
		}
	}
}
