package fact

// Methods is what a repo does with the methods of SDKs.
type Methods struct {
	Uses []MethodUse
	// Bindings are the variables that the repo's documents define.
	Bindings []*Reach
	// Listed are the names that documents give with no receiver.
	Listed []ListedMethod
}

// Step is one move on the way from an SDK to a member.
type Step uint8

// The steps. All but the first two start from Reach.Of.
const (
	// ElsewhereStep is a value that does not come from an SDK.
	ElsewhereStep Step = iota
	// ImportStep is the package Name. With a Module, it is a part of the package that is not among its entries.
	ImportStep
	// VariableStep is the name Name on a Page. Of is what the page has bound it to, if anything.
	VariableStep
	// MemberStep is the member Name.
	MemberStep
	// ResultStep is the result Index of a call.
	ResultStep
	// InstanceStep is a value of a type.
	InstanceStep
	// ElementStep is what a collection holds.
	ElementStep
	// EnterStep is what Python's `with` binds.
	EnterStep
	// EitherStep is Of or Or.
	EitherStep
)

// Reach says how code comes by a value. What that is depends on the version of the SDK.
type Reach struct {
	Step         Step
	Name, Module string
	Index        int
	Of, Or       *Reach
	Page         *Page
	// Language is a VariableStep's. In prose it has none.
	Language string
	// Carried says that a VariableStep was bound by an earlier example.
	Carried bool
}

// Page is a document, or one of the many in a file that joins them.
type Page struct {
	File string
	// Language is that of its examples, if they have but one.
	Language string
	// Imports says that one of its examples imports an SDK.
	Imports bool
}

// MethodUse is a token that names a member.
type MethodUse struct {
	// Reach is a MemberStep, or the VariableStep of an example that imports nothing.
	Reach *Reach
	Place Place
	Page  *Page
	// Trust is Inferred where only a call that is valid shows that it is the SDK's.
	Trust Trust
	// Called says that the member is called, and Leads that one of its own members is.
	Called, Leads bool
	// InProse marks a code span.
	InProse bool
	// Requires gives the release of each package that the file's manifest asks for.
	Requires map[string]Requirement
}

// Requirement is a dependency in a manifest.
type Requirement struct {
	Release string
	File    string
	// Locked says that the code has been built against just that release.
	Locked bool
}

// ListedMethod is a name in a document that may be a method's.
type ListedMethod struct {
	Name  string
	Place Place
	Page  *Page
	Trust Trust
	// Called says that parentheses follow it.
	Called bool
	// Group is shared by the names that head like sections, rows or items. It is 0 within a sentence.
	Group int
	// Topics are the names in the headings above it, nearest first, and then that of its file.
	Topics []string
}
