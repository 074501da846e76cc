package ir

// The Text of a shell's Builtin nodes, with their operands.
const (
	Fields  = "(fields)"  // value: the words of an unquoted expansion
	Joined  = "(joined)"  // array: its elements as one word
	Count   = "(count)"   // array
	Compare = "(compare)" // operator, left, right: as numbers
	Matches = "(matches)" // value, pattern
	Output  = "(output)"  // body: what it prints
	Print   = "(print)"   // list of words
	Refer   = "(refer)"   // two names: makes the first stand for the second
	Include = "(include)" // path: runs that script in this shell
)

// Silent is the Text of a Command whose output goes elsewhere.
const Silent = "(silent)"

// ShellFunction starts the name under which a shell function is defined,
// since functions and variables do not share names.
const ShellFunction = "function "

// ShellArguments is the variable that holds a function's or a script's arguments.
const ShellArguments = "@"
