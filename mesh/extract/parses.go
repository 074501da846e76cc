package extract

// Parses reports whether a file has no syntax error. One in no known language has none.
func Parses(file string, text []byte) bool {
	summarize := summarizerFor(file, text)
	if summarize == nil {
		return true
	}
	s := summarize(text)
	return s == nil || s.problem() == nil
}
