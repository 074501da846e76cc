package shell

import (
	"errors"
	"io"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

var errTooDeep = errors.New("nested too deeply")

// maxFrames lets the parser reach ir.MaxNesting by its longest way round, which is arithmetic.
const maxFrames = 40 * ir.MaxNesting

// shallowReader ends the input once the parser, which has no limit of its own, has recursed too far: a stack overflow
// cannot be recovered from. The parser asks for 1 KiB at a time.
type shallowReader struct{ *strings.Reader }

func (r shallowReader) Read(into []byte) (int, error) {
	if r.Size() > ir.MaxNesting && runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
		return 0, errTooDeep
	}
	return r.Reader.Read(into)
}

func shallow(text string) io.Reader { return shallowReader{strings.NewReader(text)} }

// isTooDeep also catches a && b && …, which the parser reads in a loop and everything else by recursion.
func isTooDeep(root syntax.Node) (tooDeep bool) {
	depth := 0
	syntax.Walk(root, func(n syntax.Node) bool {
		if n == nil {
			depth--
			return true
		}
		if tooDeep = tooDeep || depth > ir.MaxNesting; !tooDeep {
			depth++
		}
		return !tooDeep
	})
	return tooDeep
}

// Parse reads a whole script, unless it is nested too deeply.
func Parse(text string, options ...syntax.ParserOption) (*syntax.File, error) {
	script, err := syntax.NewParser(options...).Parse(shallow(text), "")
	if err == nil && len(text) > ir.MaxNesting && isTooDeep(script) {
		return nil, errTooDeep
	}
	return script, err
}
