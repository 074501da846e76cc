package fact

// Env is what a repo does with environment variables.
type Env struct {
	Uses []EnvUse
}

// EnvUse is one place that sets, reads or documents a variable.
type EnvUse struct {
	Name  string
	Place Place
	As    As
	// Trust is Exact where a document tells its reader to set the variable, and nothing else in the repo accounts for it.
	Trust Trust
	// ForProgram is the command that it is set for, as in `NAME=1 program`.
	ForProgram string
}

// In returns the place of a summary, in the summary's file.
func (p Place) In(file string) Place {
	p.File = file
	return p
}
