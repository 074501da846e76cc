// Package errcodes finds the error codes that a Go server answers with, and those that its clients and documents expect.
package errcodes

import (
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// statusNames holds the names of net/http's constants, which routers share.
var statusNames = sync.OnceValue(func() map[string]int {
	names := map[string]int{"statusrequestentitytoolarge": http.StatusRequestEntityTooLarge, "statusunprocessableentity": http.StatusUnprocessableEntity}
	for status := http.StatusBadRequest; status <= http.StatusNetworkAuthenticationRequired; status++ {
		if text := http.StatusText(status); text != "" {
			names[contract.Fold("status "+text)] = status
		}
	}
	return names
})

func statusOf(n *ir.Node) int {
	switch {
	case n == nil:
		return 0
	case n.Op == ir.Num:
		return contract.ErrorStatus(n.Text)
	case n.Op == ir.Member && strings.HasPrefix(n.Text, "Status"):
		return statusNames()[strings.ToLower(n.Text)]
	}
	return 0
}

func hasWord(name string, wanted ...string) bool {
	return slices.ContainsFunc(contract.Words(name), func(word string) bool { return slices.Contains(wanted, word) })
}

func isOfErrors(name string) bool {
	return hasWord(name, "err", "errs", "error", "errors", "apierror", "apierrors", "apierr", "errcode", "errcodes", "fail", "problem")
}

// namesCodes reports whether a constant, a list or a type is named like one for error codes.
func namesCodes(name, file string) bool {
	return hasWord(name, "code", "codes") && (isOfErrors(name) || isOfErrors(file))
}

// isCompound tells a code from a one-word message.
func isCompound(text string) bool { return contract.IsErrorCode(text) && strings.Contains(text, "_") }

type server struct {
	found     contract.Errors
	spelled   map[string]bool
	constants map[string]contract.Named // every string constant, by its name
	functions map[string]*ir.Node
	file      string
	isAdHoc   bool
}

// Served lists the codes in constants that are named for them, and those that go into an answer with a status.
func Served(units []eval.Unit) (codes contract.Errors, spelled map[string]bool) {
	s := &server{spelled: map[string]bool{}, constants: map[string]contract.Named{}, functions: map[string]*ir.Node{}}
	for _, unit := range units {
		for _, decl := range unit.Decls {
			s.declaration(unit.Path, decl)
		}
	}
	for _, unit := range units {
		s.file = unit.Path
		unit.Walk(s.visit)
	}
	for i := range s.found {
		s.found[i].Enumerated = !s.isAdHoc && slices.ContainsFunc(s.found, func(e contract.Error) bool { return e.Statuses != nil })
	}
	return s.found, s.spelled
}

func (s *server) declaration(file string, decl *ir.Node) {
	name, value, typ := decl.Kid(0), decl.Kid(1), decl.Kid(2)
	if decl.Op == ir.Method {
		value = name
	}
	if value != nil && value.Op == ir.Call && len(value.Kids) == 2 && value.Kid(0).Op == ir.Name && namesCodes(value.Kid(0).Text, file) {
		value, typ = value.Kid(1), value.Kid(0)
	}
	switch {
	case value == nil || name == nil:
	case value.Op == ir.Func:
		s.functions[value.Text] = value
	case value.Op == ir.Str && contract.IsErrorCode(value.Text):
		named := contract.Named{Name: value.Text, Place: value.Place.In(file)}
		s.constants[name.Text] = named
		if namesCodes(name.Text, file) || (typ != nil && namesCodes(typ.Text, file)) {
			s.found.Add(contract.Error{Named: named}, 0)
		}
	}
}

func (s *server) visit(n *ir.Node) bool {
	switch n.Op {
	case ir.Str:
		if contract.IsErrorCode(n.Text) {
			s.spelled[n.Text] = true
		}
	case ir.Call:
		s.call(n)
	case ir.Composite:
		if typ := n.Kid(0); typ != nil && isOfErrors(typ.Text) {
			s.members(n, statusAmong(n.Kids), 0)
		}
	case ir.Pair: // a table of statuses
		s.note(n.Kid(0), statusOf(n.Kid(1)), s.isKnown)
	case ir.Return:
		if results := n.Kid(0); results != nil && results.Op == ir.List && statusAmong(results.Kids) != 0 {
			for _, result := range results.Kids {
				s.note(result, statusAmong(results.Kids), isCompound)
			}
		}
	case ir.If: // a switch that gives each code its status
		if body := n.Kid(1); body != nil && len(body.Kids) == 1 && statusAmong(body.Kid(0).Kids) != 0 && n.Kid(0) != nil {
			n.Kid(0).Walk(func(test *ir.Node) bool {
				if test.Op == ir.Binary && test.Text == "==" {
					s.note(test.Kid(1), statusAmong(body.Kid(0).Kids), s.isKnown)
				}
				return true
			})
		}
	}
	return true
}

func (s *server) isKnown(name string) bool {
	return slices.ContainsFunc(s.found, func(e contract.Error) bool { return e.Name == name })
}

func statusAmong(nodes []*ir.Node) int {
	for _, n := range nodes {
		if n != nil && n.Op == ir.Pair {
			n = n.Kid(1)
		}
		if status := statusOf(n); status != 0 {
			return status
		}
	}
	return 0
}

// call reads fail(w, 409, "name_taken") and c.Status(409).JSON(Body{Code: "name_taken"}).
func (s *server) call(n *ir.Node) {
	callee, args := n.Kid(0), n.Kids[1:]
	if callee == nil {
		return
	}
	status := statusAmong(args)
	if chained := callee.Kid(0); status == 0 && chained != nil && chained.Op == ir.Call {
		status = statusAmong(chained.Kids)
	}
	function := s.functions[callee.Text]
	for i, arg := range args {
		param := textOf(function.Kid(0).Kid(i).Kid(0))
		switch {
		case status == 0 && hasWord(param, "code") && onlyStatus(function) != 0:
			s.note(arg, onlyStatus(function), contract.IsErrorCode)
		case arg == nil || (status == 0 && !isOfErrors(callee.Text)):
		case hasWord(param, "code", "reason"):
			s.note(arg, status, contract.IsErrorCode)
		case status == 0:
		case arg.Op == ir.Composite || arg.Op == ir.Unary:
			s.members(arg, status, 0)
		case hasWord(param, "msg", "message", "err", "error", "kind") || callee.Text == "NewError" || callee.Text == "NewHTTPError":
			s.note(arg, status, isCompound)
		default:
			s.note(arg, status, s.isKnown)
		}
	}
}

// onlyStatus returns the status of a function such as NewNotFoundError, which spells no other.
func onlyStatus(function *ir.Node) (status int) {
	count := 0
	function.Walk(func(n *ir.Node) bool {
		if found := statusOf(n); found != 0 && found != status {
			status, count = found, count+1
		}
		return true
	})
	if count != 1 {
		return 0
	}
	return status
}

// members reads the body of an answer, and the envelopes in it.
func (s *server) members(body *ir.Node, status, depth int) {
	for _, member := range body.Kids {
		switch key := textOf(member.Kid(0)); {
		case member == nil || depth > maxEnvelope:
		case member.Op != ir.Pair || member.Kid(1) == nil || member.Kid(1).Op == ir.Composite:
			s.members(member, status, depth+1)
		case hasWord(key, "code"):
			s.note(member.Kid(1), status, contract.IsErrorCode)
		case contract.HoldsErrorCode(key):
			s.note(member.Kid(1), status, isCompound)
		}
	}
}

const maxEnvelope = 4

// note takes a literal or a constant for a code, if it is one by the given test.
func (s *server) note(n *ir.Node, status int, isCode func(string) bool) {
	if n == nil {
		return
	}
	named, isConstant := s.constants[n.Text]
	if n.Op == ir.Str {
		named = contract.Named{Name: n.Text, Place: n.Place.In(s.file)}
	} else if !isConstant || (n.Op != ir.Name && n.Op != ir.Member) {
		return
	}
	if isCode(named.Name) {
		s.isAdHoc = s.isAdHoc || (n.Op == ir.Str && !s.isKnown(named.Name))
		s.found.Add(contract.Error{Named: named}, status)
	}
}

// textOf returns the text of a node that may be nil.
func textOf(n *ir.Node) string {
	if n == nil {
		return ""
	}
	return n.Text
}
