package ir

import "strings"

// A Python Func has no receiver: self is its first Param. Its fifth child is its docstring, and a Param's fourth its whole annotation.
// The first child of a Class is a List of bases. A Method, Getter or Static that is written
// with def holds its decorators after its Func. What `if __name__ == "__main__"` guards is in File.Inits.

// The Text of Python's Builtin nodes, with their operands.
const (
	Decorate = "(decorate)" // definition, decorators...: the outermost first
	Keywords = "(keywords)" // Pair or Spread...: the last argument of a Call that names some
	Truth    = "(truth)"    // value: as a condition, in which an empty collection is false
	Iterate  = "(iterate)"  // collection: the list that a loop goes through
	Enter    = "(enter)"    // context manager: what `with` binds
	Within   = "(within)"   // element, collection
	Collect  = "(collect)"  // list, element: adds to what a comprehension or a generator yields
	Let      = "(let)"      // statement, value: in a scope of their own
)

// The Text of a Python Param, beside "...".
const (
	KeywordOnly   = "="
	OtherKeywords = "**"
)

const (
	// Decorator is the Text of a Call that is written after an @, and of the one that applies its result.
	Decorator = "(decorator)"
	// Local is the Text of an Assign to a variable of the running function.
	Local = "(local)"
	// ClassMethod is the Text of the first Param of a method that is given its class.
	ClassMethod = "(class)"
)

// Modules lists what an import may load: `from a import b` may name the module a.b.
func (i Import) Modules(lang Lang) []string {
	if lang != Python || i.Name == Whole {
		return []string{i.From}
	}
	if strings.HasSuffix(i.From, ".") {
		return []string{i.From, i.From + i.Name}
	}
	return []string{i.From, i.From + "." + i.Name}
}
