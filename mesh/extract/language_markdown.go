package extract

import (
	"github.com/meshcheck/meshcheck/mesh/extract/markdown"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

func init() {
	register(&language{files: map[string]summarizer{
		".md .markdown .mdc .mdoc .markerb llms.txt llms-full.txt": document(markdown.Summarize, fact.Documented),
		".mdx": document(markdown.SummarizeMDX, fact.Documented),
	}})
}
