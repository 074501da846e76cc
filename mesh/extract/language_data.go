package extract

import (
	"github.com/meshcheck/meshcheck/mesh/extract/data"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

var dataParsers = map[ir.Syntax]func([]byte) *data.File{ir.JSON: data.ParseJSON, ir.YAML: data.ParseYAML, ir.TOML: data.ParseTOML}

func init() {
	register(&language{files: map[string]summarizer{".json .jsonc": tree(data.ParseJSON)}, fences: "json jsonc", syntax: ir.JSON})
	register(&language{files: map[string]summarizer{".yaml .yml": tree(data.ParseYAML)}, fences: "yaml yml", syntax: ir.YAML})
	register(&language{files: map[string]summarizer{".toml": tree(data.ParseTOML)}, fences: "toml", syntax: ir.TOML})
}

func tree(parse func([]byte) *data.File) summarizer {
	return func(text []byte) *summary { return &summary{data: parse(text), as: fact.Used} }
}
