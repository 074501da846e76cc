package leaks

// Text is something that is published and is no file.
type Text struct {
	// Label says what it is, as "title" does.
	Label, Content string
	// IsName marks a name, such as a branch's, whose words are joined by dashes and slashes.
	IsName bool
}

// Texts scans each text.
func (s *Scanner) Texts(texts []Text) {
	for _, text := range texts {
		matches, where := s.Guard.Scan("", []byte(text.Content)), "("+text.Label+")"
		if text.IsName {
			matches, _ = s.Guard.ScanName(text.Content)
		}
		for _, m := range matches {
			s.Leaks = append(s.Leaks, Leak{Match: m, File: where, Blotted: where})
		}
	}
}
