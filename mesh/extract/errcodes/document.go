package errcodes

import (
	"maps"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/markdown"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// InDocument lists the codes in a document's error tables, and the declared ones in its prose and examples.
func InDocument(file string, document *ir.Document, isDeclared func(string) bool) (lists [][]fact.ErrorCode) {
	tables := map[int][]fact.ErrorCode{}
	for _, p := range document.Passages {
		codeAt := func(part ir.Extent, trust fact.Trust, status int) fact.ErrorCode {
			if markdown.Retires(file, p, part.Start) {
				trust = fact.Disclaimed
			}
			return fact.ErrorCode{Name: p.Text(part), Place: p.Source.At(part.Start).In(file), As: fact.Documented, Status: status, Trust: trust}
		}
		listed, status := rowCode(p)
		if listed.End > 0 {
			tables[p.Group] = append(tables[p.Group], codeAt(listed, fact.Exact, status))
		}
		text := p.Source.String()
		for _, part := range quotations(p) {
			if name := p.Text(part); part != listed && isDeclared(name) && isAboutErrors(p, part) {
				lists = append(lists, []fact.ErrorCode{codeAt(part, fact.Loose, statusBeside(text[:part.Start], text[part.End:]))})
			}
		}
	}
	for _, group := range slices.Sorted(maps.Keys(tables)) {
		lists = append(lists, tables[group])
	}
	return lists
}

// rowCode returns the cell that holds the code of a row in a table of errors, and the row's status.
func rowCode(p *ir.Passage) (code ir.Extent, status int) {
	isOfAPI := p.Under != nil && isOfErrors(p.Under.Source.String())
	for i, cell := range p.Cells {
		text := strings.Trim(p.Text(cell), "`*\" ")
		if found := contract.ErrorStatus(text[:min(len(text), 3)]); found != 0 && !strings.ContainsAny(text[3:], "0123456789") {
			status = found
		} else if code.End == 0 && contract.IsErrorCode(text) && (hasWord(p.Columns[i], "code") || contract.HoldsErrorCode(p.Columns[i])) {
			start := cell.Start + strings.Index(p.Text(cell), text)
			code, isOfAPI = ir.Extent{Start: start, End: start + len(text)}, isOfAPI || isOfErrors(p.Columns[i])
		}
	}
	if !isOfAPI && status == 0 {
		return ir.Extent{}, 0
	}
	return code, status
}

// quotations lists a passage's code spans, and what stands between quotes.
func quotations(p *ir.Passage) []ir.Extent {
	parts, text := slices.Clone(p.Codes), p.Source.String()
	for i, span := range parts { // as in `409 name_taken`
		if status, _, has := strings.Cut(p.Text(span), " "); has && contract.ErrorStatus(status) != 0 {
			parts[i].Start += len(status) + 1
		}
	}
	for at := range len(text) {
		if text[at] != '"' && text[at] != '\'' {
			continue
		}
		if length := strings.IndexAny(text[at+1:], "\"' \n"); length > 0 && text[at+1+length] == text[at] {
			parts = append(parts, ir.Extent{Start: at + 1, End: at + 1 + length})
		}
	}
	return parts
}

// isAboutErrors looks at the sentence or the line, since `not_found` may be a state and `conflict` anything.
func isAboutErrors(p *ir.Passage, part ir.Extent) bool {
	text := p.Source.String()
	before, after := text[:part.Start], text[part.End:]
	if p.Form == ir.Fence {
		before = before[strings.LastIndexByte(before, '\n')+1:]
		return hasWord(before, "code", "case") || isOfErrors(before)
	}
	if statusBeside(before, after) != 0 || hasWord(before[max(0, len(before)-len("error code is `")):], "code", "error") || hasWord(after[:min(len(after), len("` error "))], "error") {
		return true
	}
	isInSection := p.Under != nil && isOfErrors(p.Under.Source.String())
	return len(contract.Words(p.Text(part))) > 1 && (isInSection || isOfErrors(text) || hasWord(text, "fails", "rejected", "returns", "responds", "answers", "code"))
}

// statusBeside reads "409 `name_taken`" and "`name_taken` (HTTP 409)".
func statusBeside(before, after string) int {
	const markup = " \n`*\":(-"
	before = strings.TrimRight(before, markup)
	if status := contract.ErrorStatus(before[strings.LastIndexAny(before, markup)+1:]); status != 0 {
		return status
	}
	if rest, isAside := strings.CutPrefix(strings.TrimLeft(after, " `*\""), "("); isAside {
		rest = strings.TrimLeft(strings.TrimPrefix(rest, "HTTP"), markup)
		return contract.ErrorStatus(rest[:min(len(rest), 3)])
	}
	return 0
}
