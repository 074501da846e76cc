package typescript

import (
	"bytes"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

var scriptBlock = lazy.Regexp(`(?ms)^[ \t]*<script(?:\s(?:"[^"]*"|[^">])*)?>(.*?)</script>`)

// SummarizeComponent reads the scripts of a Vue or Svelte file, each on its own lines.
func SummarizeComponent(text []byte) *ir.File {
	var scripts []byte
	end := 0
	for _, block := range scriptBlock().FindAllSubmatchIndex(text, -1) {
		skipped := bytes.Count(text[end:block[2]], []byte("\n"))
		scripts = append(append(scripts, bytes.Repeat([]byte("\n"), skipped)...), text[block[2]:block[3]]...)
		end = block[3]
	}
	return Summarize(scripts)
}
