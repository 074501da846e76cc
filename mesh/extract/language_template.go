package extract

import (
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/markdown"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

const (
	// Templates with the first endings make a page unless their name says otherwise, and the others only if it says so.
	pageTemplates    = ".erb .njk .hbs .handlebars .liquid .ejs"
	otherTemplates   = ".tmpl .tpl .gotmpl .j2 .jinja .jinja2 .mustache"
	markdownTemplate = ".md.tmpl"
)

var templateEndings = strings.Fields(pageTemplates + " " + otherTemplates)

func init() {
	register(&language{files: map[string]summarizer{
		pageTemplates + " " + otherTemplates: document(markdown.SummarizeHTMLTemplate, fact.Documented),
		markdownTemplate:                     document(markdown.SummarizeTemplate, fact.Documented),
	}})
}

// readAs returns the name by which a file's language is chosen. For a template that depends on what it makes.
func readAs(file string) string {
	ending := path.Ext(file)
	if !slices.Contains(templateEndings, ending) {
		return file
	}
	made := strings.TrimSuffix(file, ending)
	switch inner := strings.ToLower(path.Ext(made)); {
	case inner == ".md" || inner == ".markdown" || inner == ".mdx":
		return markdownTemplate
	case inner == ".html", inner == "" && strings.Contains(pageTemplates, ending) && summarizerFor(made, nil) == nil:
		return file
	}
	return made + ".other" // no page, though it may be a Dockerfile or have a shebang
}
