package sdk

import (
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

func (s *scope) isPython() bool { return Languages[s.Lang] == contract.PythonSDK }

func (s *scope) builtin(n *ir.Node) value {
	s.each(n.Kids)
	return nil
}
