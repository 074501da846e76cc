package rewrite

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/data"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/propose"
)

// segment is a part of a path as it is written. file is nil unless it is one literal.
type segment struct {
	file *file
	span
}

func (r *renaming) endpoint(use *propose.Use) (edits []propose.Edit, err error) {
	for i := range r.Facts.Requests {
		if request := &r.Facts.Requests[i]; request.Place == use.Place && r.target(request) == r.need.Before {
			own, err := r.request(request)
			if err != nil {
				return nil, err
			}
			edits = append(edits, own...)
		}
	}
	return edits, nil
}

// target is the endpoint that a request reached before the change, if any.
func (r *renaming) target(request *fact.Request) contract.ID {
	if endpoint := r.Before.API.Match(request.Method, request.Path).Endpoint; endpoint != nil {
		return endpoint.ID()
	}
	return contract.ID{}
}

func segmentsOf(path string) []string {
	route := contract.ParseRoute(path)
	return slices.Concat(route.Base, route.Segments)
}

func isParameter(segment string) bool { return strings.ContainsAny(segment, "{*") }

func (r *renaming) request(request *fact.Request) (edits []propose.Edit, err error) {
	oldMethod, oldPath, _ := strings.Cut(r.need.Before.Name, " ")
	nowMethod, nowPath, _ := strings.Cut(r.need.After.Name, " ")
	if oldMethod != nowMethod && nowMethod != contract.AnyMethod && request.Method != "" {
		if edits, err = r.method(request, nowMethod); err != nil {
			return nil, err
		}
	}
	old, now := segmentsOf(oldPath), segmentsOf(nowPath)
	written := r.segments(request, len(old))
	// The literals between two parameters are compared as one run.
	for len(old)+len(now) > 0 {
		was, is := runLength(old), runLength(now)
		if (was == len(old)) != (is == len(now)) {
			return nil, doubt("the parameters of the path have changed")
		}
		own, err := replaceRun(written[len(written)-len(old)-1:], old[:was], now[:is])
		if err != nil {
			return nil, err
		}
		edits, old, now = append(edits, own...), old[min(was+1, len(old)):], now[min(is+1, len(now)):]
	}
	if slices.ContainsFunc(edits, r.breaksAnother) {
		return nil, shared
	}
	return edits, nil
}

func runLength(segments []string) int {
	if at := slices.IndexFunc(segments, isParameter); at >= 0 {
		return at
	}
	return len(segments)
}

// replaceRun edits the literals that differ. written starts with the segment before them.
func replaceRun(written []segment, old, now []string) (edits []propose.Edit, err error) {
	from, oldEnd, nowEnd := differing(old, now)
	for i := from; i < oldEnd; i++ {
		at := written[i+1]
		if at.file == nil || at.file.at(at.span) != old[i] {
			return nil, doubt("the part of the path that changes is not spelled out there")
		}
		if len(old) == len(now) {
			edits = append(edits, at.file.replace(at.span, now[i])...)
		}
	}
	if len(old) == len(now) {
		return edits, nil
	}
	first, last, with := written[min(from+1, len(written)-1)], written[oldEnd], strings.Join(now[from:nowEnd], "/")
	switch {
	case from == oldEnd && from < len(old) && first.file != nil && first.file.text[first.start-1] == '/':
		return first.file.replace(span{first.start, first.start}, with+"/"), nil
	case from == oldEnd && last.file != nil:
		return last.file.replace(span{last.end, last.end}, "/"+with), nil
	case from == oldEnd || first.file != last.file || last.end-first.start != len(strings.Join(old[from:oldEnd], "/")) || first.file.text[first.start-1] != '/':
		return nil, notSpelled
	case with == "":
		first.start--
	}
	return first.file.replace(span{first.start, last.end}, with), nil
}

// parts are those of a request in code. A document has the path where it says, or else in quotes or after a host.
func (r *renaming) parts(request *fact.Request) []fact.Word {
	if request.Parts != nil {
		return request.Parts
	}
	f := r.open(request.Place.File)
	if key := pathKey(f, request.Place); key != nil {
		return []fact.Word{{Text: key.Key, Place: key.KeyPlace.In(f.path)}}
	}
	rest := f.text[f.offset(request.Place):f.line(request.Place.Line).end]
	skipped := len(rest) - len(strings.TrimLeft(rest, "\"'`"))
	if end := strings.IndexAny(rest[skipped:], " \t\n\"'`|*()"); end >= 0 {
		rest = rest[:skipped+end]
	}
	rest, _, _ = strings.Cut(rest[skipped:], "</")
	at := request.Place
	at.Col += skipped
	return []fact.Word{{Text: strings.TrimRight(rest, ".,;:!]"), Place: at}}
}

// pathKey returns the entry of a copy of the API's description that an operation stands under, or nil.
func pathKey(f *file, operation fact.Place) (entry *data.Node) {
	for _, root := range f.documents() {
		for _, kid := range root.Get("paths").All() {
			if kid.KeyPlace.In(f.path).Compare(operation) <= 0 {
				entry = kid
			}
		}
	}
	return entry
}

// segments finds the last so many segments of a request's path, and one more.
func (r *renaming) segments(request *fact.Request, count int) []segment {
	found, isOpen := slices.Repeat([]segment{{}}, count+1), false
	for _, part := range r.parts(request) {
		text, _, hasQuery := strings.Cut(strings.ReplaceAll(part.Text, "#", "?"), "?")
		f, start := r.open(part.Place.File), -1
		if at := f.offset(part.Place); strings.HasPrefix(f.text[at:], text) {
			start = at
		} else if line := f.line(part.Place.Line); strings.Count(f.at(line), text) == 1 {
			start = line.start + strings.Index(f.at(line), text)
		}
		offset := 0
		for i, piece := range strings.Split(text, "/") {
			switch isOpen = isOpen && i == 0; {
			case piece == "" || (isOpen && piece == fact.Hole): // what follows the last literal may be a query
			case isOpen && strings.TrimSpace(piece) != "" && found[len(found)-1].file != nil && !strings.HasSuffix(found[len(found)-1].file.at(found[len(found)-1].span), " "):
				found[len(found)-1] = segment{}
			case start < 0 || piece == fact.Hole:
				found, isOpen = append(found, segment{}), true
			default:
				found, isOpen = append(found, segment{f, span{start + offset, start + offset + len(piece)}}), true
			}
			offset += len(piece) + 1
		}
		if hasQuery {
			break
		}
	}
	return found[len(found)-count-1:]
}

// method replaces a method that is written as a word, or as Go's constant. A function named for it may have no counterpart.
func (r *renaming) method(request *fact.Request, now string) ([]propose.Edit, error) {
	at := fact.Place{File: request.Place.File, Line: request.Place.Line}
	if len(request.Parts) > 0 && request.Parts[0].Place.Line > 0 {
		at = request.Parts[0].Place
	}
	constant := func(method string) string { return "Method" + method[:1] + strings.ToLower(method[1:]) }
	edits, err := r.open(at.File).swap(at, request.Method, now)
	if err != nil {
		edits, err = r.open(at.File).swap(at, constant(request.Method), constant(now))
	}
	if f := r.open(at.File); err != nil && pathKey(f, request.Place) != nil {
		edits, err = f.swap(request.Place, strings.ToLower(request.Method), strings.ToLower(now))
	}
	if err != nil {
		return nil, doubt("the method is not written as a word there")
	}
	return edits, nil
}

// breaksAnother reports whether an edit lies in text that also spells a request to an endpoint which stays.
func (r *renaming) breaksAnother(edit propose.Edit) bool {
	f := r.open(edit.File)
	isPath := !contract.IsMethod(strings.ToUpper(strings.TrimPrefix(edit.New, "Method")))
	return slices.ContainsFunc(r.Facts.Requests, func(other fact.Request) bool {
		if other.Relay || other.Parts == nil && (other.Place.File != f.path || !isPath) || !slices.ContainsFunc(r.parts(&other), func(part fact.Word) bool {
			return part.Place.File == f.path && part.Text != fact.Hole && span{f.offset(part.Place), f.offset(part.Place) + len(part.Text) + 1}.holds(edit.Start)
		}) {
			return false
		}
		target := r.target(&other)
		return target != r.need.Before && r.Contract.API.Find(target.Name) != nil
	})
}
