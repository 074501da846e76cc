package contract

import "strings"

// The languages of SDKs. The Package of a Method is one of them, a colon, and the name that it is imported by.
const (
	ScriptSDK = "npm"
	GoSDK     = "go"
	PythonSDK = "python"
)

// Form says what kind of member a Method is.
type Form string

// The forms.
const (
	Callable Form = ""
	// Property holds a value of its first result. That may be a class under another name.
	Property Form = "property"
	// Class is the Type of other methods.
	Class Form = "class"
	// Package stands for what a user imports. It holds the methods that have no Type.
	Package Form = "package"
)

// A result is the name of a class, with its package and InPackage before it if that is another, or one of these, or empty.
const (
	InPackage = "#"
	// Receiver is whatever the method is called on.
	Receiver = "this"
	// ListOf stands before the result that a collection holds, and ClassOf before a class that is not yet an instance.
	ListOf, ClassOf = "[]", "typeof "
)

// Method is a public member of an SDK, or the class or package that holds some.
type Method struct {
	Named
	Form Form `json:"form,omitempty"`
	// Static says that only the class has it, and not its instances.
	Static bool `json:"static,omitempty"`
	// Params are its parameters. Those that may be left out end in a question mark.
	Params []string `json:"params,omitempty"`
	// Results lead on from a call or a property. That of a class is what Python's `with` binds.
	Results []string `json:"results,omitempty"`
	// Bases are the classes that a class inherits from, written as results.
	Bases []string `json:"bases,omitempty"`
	// Others are the members of a class or a package that are private, or lead to no method.
	Others []string `json:"others,omitempty"`
	// Version is the release of a package, if its source tells.
	Version string `json:"version,omitempty"`
	// Unnamed marks a package that has no manifest to say what it is imported by.
	Unnamed bool `json:"unnamed,omitempty"`
}

// Kind implements Symbol.
func (*Method) Kind() Kind { return MethodKind }

// Traits implements Symbol.
func (m *Method) Traits() [][2]string {
	form := string(m.Form)
	switch {
	case m.Form == Callable && m.Static:
		form = "static method"
	case m.Form == Callable:
		form = "method"
	}
	return [][2]string{{"form", form}, {"parameters", strings.Join(m.Params, ", ")}}
}

// Language is the language of the method's SDK.
func (m *Method) Language() string {
	language, _, _ := strings.Cut(m.Package, ":")
	return language
}

// ImportName is the name that the method's package is imported by.
func (m *Method) ImportName() string { return m.Package[strings.IndexByte(m.Package, ':')+1:] }

// Holds is the Type of the members of a class or a package.
func (m *Method) Holds() string {
	if m.Form == Package {
		return ""
	}
	return m.Name
}

// IsStock reports whether a member is one that objects have whatever their class, or that the language itself calls.
func IsStock(language, name string) bool {
	stock := map[string]string{
		ScriptSDK: " then catch finally toString toLocaleString valueOf hasOwnProperty isPrototypeOf propertyIsEnumerable constructor prototype bind call apply ",
		PythonSDK: " with_traceback add_note args ",
		GoSDK:     " String GoString Error Unwrap MarshalJSON UnmarshalJSON MarshalText UnmarshalText MarshalYAML UnmarshalYAML ",
	}
	return strings.HasPrefix(name, "_") || strings.Contains(stock[language], " "+name+" ")
}
