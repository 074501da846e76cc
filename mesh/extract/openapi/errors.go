package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/data"
)

// maxEnvelope is how deep a code may lie in the body of an error.
const maxEnvelope = 3

type errorReader struct {
	Document
	found    contract.Errors
	resource string
	status   int
	// statuses holds those that each schema of a code is used with.
	statuses map[*data.Node][]int
	schemas  []value
	seen     map[visit]bool // within one response
}

// Errors lists the codes in the schemas and the examples of error responses.
func (d Document) Errors() contract.Errors {
	r := &errorReader{Document: d, statuses: map[*data.Node][]int{}}
	for operation := range d.operations() {
		for _, response := range operation.get("responses").all() {
			if response.Key != "default" && !strings.HasPrefix(response.Key, "4") && !strings.HasPrefix(response.Key, "5") {
				continue
			}
			r.resource, r.status, r.seen = operation.resource, contract.ErrorStatus(response.Key), map[visit]bool{}
			for _, media := range d.mediaOf(response) {
				r.schema(media.get("schema"), 0)
				r.example(media.get("example"), r.status, 0)
				for _, example := range media.get("examples").all() {
					if example, _ = d.follow(example); example.Get("value") != nil {
						example = example.get("value")
					}
					r.example(example, r.status, 0)
				}
			}
		}
	}
	for _, schema := range r.schemas {
		// A schema that many responses share says nothing of which status goes with which code.
		status, isShared := r.statuses[schema.Node][0], len(r.statuses[schema.Node]) > 1
		if r.resource = ""; isShared {
			status = 0
		}
		for _, code := range schema.get("enum").all() {
			r.add(code, status, isShared || len(schema.Get("enum").All()) > 1)
		}
		r.add(schema.get("const"), status, false)
		r.add(schema.get("example"), 0, false)
	}
	return r.found
}

// holdsCode also takes a member named id or type, where its value is plainly a code.
func holdsCode(member value, sample string) bool {
	return contract.HoldsErrorCode(member.Key) || ((member.Key == "id" || member.Key == "type") && !strings.ContainsAny(sample, "0123456789") && sample != "error")
}

func (r *errorReader) schema(written value, depth int) {
	parts, _ := r.partsOf(written)
	for _, part := range parts {
		if depth > maxEnvelope {
			return
		}
		if r.seen[visit{part.Node, depth}] {
			continue
		}
		r.seen[visit{part.Node, depth}] = true
		r.example(part.get("example"), 0, depth)
		r.schema(part.get("items"), depth+1)
		for _, property := range part.get("properties").all() {
			own, _ := r.partsOf(property)
			for _, schema := range own {
				if known := r.statuses[schema.Node]; holdsCode(property, cmp.Or(schema.Get("example").String(), schema.Get("const").String())) && !slices.Contains(known, r.status) {
					if r.statuses[schema.Node] = append(known, r.status); known == nil {
						r.schemas = append(r.schemas, schema)
					}
				}
			}
			if isEnvelope(property.Key) {
				r.schema(property, depth+1)
			}
		}
	}
}

func isEnvelope(member string) bool {
	return slices.Contains([]string{"", "error", "errors", "data", "detail"}, member)
}

func (r *errorReader) example(example value, status, depth int) {
	for _, member := range example.all() {
		if member.Kind == data.Scalar && holdsCode(member, member.Text) {
			r.add(member, status, false)
		} else if depth < maxEnvelope && isEnvelope(member.Key) {
			r.example(member, status, depth+1)
		}
	}
}

func (r *errorReader) add(code value, status int, enumerated bool) {
	if name := code.String(); contract.IsErrorCode(name) && !slices.Contains([]string{"string", "null", "true", "false", "error"}, name) && (enumerated || !isMessage(name)) {
		r.found.Add(contract.Error{Named: contract.Named{Name: name, Resource: r.resource, Place: code.Place.In(code.file)}, Enumerated: enumerated}, status)
	}
}

// isMessage reports whether a text is one word with a capital, as Unauthorized is.
func isMessage(text string) bool {
	return len(contract.Words(text)) == 1 && text != strings.ToLower(text) && text != strings.ToUpper(text)
}
