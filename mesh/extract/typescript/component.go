package typescript

import (
	"bytes"
	"regexp"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

var scriptBlock = regexp.MustCompile(`(?ms)^[ \t]*<script(?:\s(?:"[^"]*"|[^">])*)?>(.*?)</script>`)

// SummarizeComponent reads the scripts of a Vue or Svelte file, each on its own lines.
func SummarizeComponent(text []byte) *ir.File {
	var scripts []byte
	end := 0
	for _, block := range scriptBlock.FindAllSubmatchIndex(text, -1) {
		skipped := bytes.Count(text[end:block[2]], []byte("\n"))
		scripts = append(append(scripts, bytes.Repeat([]byte("\n"), skipped)...), text[block[2]:block[3]]...)
		end = block[3]
	}
	return Summarize(scripts)
}
