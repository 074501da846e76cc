package ir

// TypeOf names a function that returns the type of its argument. No Go name can clash with it.
const TypeOf = "(typeof)"
