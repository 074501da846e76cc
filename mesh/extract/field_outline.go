package extract

import (
	"fmt"

	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/wire"
)

// WireOutline is the set of members and states that some files may send or expect, for when there are no declarations
// to pair them with. Literal bodies always count, and declared types only if asked for.
func (r *Repo) WireOutline(files []string, withTypes bool) map[string]bool {
	finder := wire.NewFinder(ownLoader{r.loader}, &wire.Nouns{}, nil)
	changed := map[string]bool{}
	for _, file := range files {
		changed[file] = true
	}
	code, _ := r.candidates(r.ownFiles(func(file string) bool { return changed[file] && isProgram(file) }), func(file string, text []byte) bool {
		s := r.summarize(file, text)
		return s != nil && s.code != nil
	})
	for _, file := range code {
		finder.Code(eval.Unit{Path: file, File: r.summaries[file].code}, &wire.Skimmed{})
	}
	outline := map[string]bool{}
	for _, shape := range finder.Shapes {
		for _, member := range shape.Members {
			if withTypes || shape.Route != nil && shape.Route.Host == "" {
				outline[fmt.Sprint(member.Name, member.Holds, member.Optional)] = true
			}
		}
	}
	for _, enum := range finder.Enums {
		for _, value := range enum.Values {
			if withTypes {
				outline[value.Text] = true
			}
		}
	}
	return outline
}
