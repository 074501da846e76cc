package extract

import "slices"

// borrowers lists the programs in a part of a repo that import code outside it which names a program.
// One that does so by way of others must spell a command or a flag.
func (r *Repo) borrowers(s *selector) []string {
	all := New(r.whole(), r.whole)
	all.parsed, all.store = r.parsed, r.store
	outside := all.ownHolders(s.programs, func(file string) bool { return isProgram(file) && !r.files.Has(file) })
	reached, _ := all.sift(outside, func(_ string, text []byte) bool { return s.namesProgram(text) })
	var own []string
	steps, done := map[string]int{}, map[string]bool{}
	for step := 0; len(reached) > 0; step++ {
		for _, file := range reached {
			if done[file], steps[file] = true, step; r.files.Has(file) {
				own = append(own, file)
			}
		}
		reached = all.importers(reached, done)
	}
	slices.Sort(own)
	own, _ = r.sift(own, func(file string, text []byte) bool {
		return steps[file] == 1 || s.quotesAnyCommand(text) || containsAny(text, []string{`"--`, "'--", "`--", " --"})
	})
	return own
}

func (s *selector) isBorrower(file string) bool {
	_, is := slices.BinarySearch(s.Borrowers, file)
	return is
}
