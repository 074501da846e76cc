package extract

import (
	"github.com/meshcheck/meshcheck/mesh/memo"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// Empty answers for a repo with no files.
func Empty() *Extractor {
	tree := source.Empty()
	return Open(memo.Repo{Own: tree, Whole: func() *source.Tree { return tree }})
}
