package mesh

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/leakguard"
	"github.com/meshcheck/meshcheck/mesh/audit"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/leaks"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/source"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// judgeLeaks turns what was found in a checkout into the surveys of its rows, which it returns.
func (c *check) judgeLeaks(g *guarded) []*member {
	rows := c.rowsOf(g.row)
	for _, row := range rows {
		c.surveys[row], c.report.Folders[row.Name] = &survey{}, row.folder()
	}
	skipped := map[string]bool{}
	for _, leak := range g.Leaks {
		if leak.Rule == leaks.Unscanned {
			skipped[leak.File] = true
		}
		row := rowOf(rows, leak.File)
		if leak.Rule == leakguard.Wording {
			at := slices.IndexFunc(row.Wording, func(rule config.Wording) bool { return rule.Word == leak.Word })
			if at < 0 || !row.covers(leak.File) {
				continue
			}
			leak.Use = row.Wording[at].Use
		}
		use := judged{
			Ref:   usage.Ref{ID: contract.ID{Kind: contract.FileKind}, Written: leak.Text, Place: fact.Place{File: leak.File, Line: leak.Line}, Verdict: usage.Wrong},
			fault: audit.Leak(&leak, c.options.Public), before: leak.Before, blottedFile: leak.Blotted, publicSubject: audit.PublicSubject(&leak),
		}
		c.surveys[row].judged = append(c.surveys[row].judged, use)
	}
	for _, row := range rows {
		c.waive(row, c.surveys[row])
	}
	c.report.Coverage = append(c.report.Coverage, report.Coverage{
		Repo: g.row.Name, Files: g.Files, Checked: max(0, g.Files-len(g.Binaries)-len(skipped)), Unverified: len(g.Binaries), Skipped: len(skipped),
	})
	for _, file := range g.Binaries {
		if _, blotted := g.Guard.ScanName(file); c.options.ListUnverified {
			c.report.Unverified = append(c.report.Unverified, report.Unverified{Repo: g.row.Name, File: blotted, Reason: "it is binary, so only its strings were scanned"})
		}
	}
	c.report.OfLeaks = true
	return rows
}

// rowOf picks the row with the deepest root that holds a file, or else the first.
func rowOf(rows []*member, file string) *member {
	best, depth := rows[0], -1
	for _, row := range rows {
		if (row.Root == "" || strings.HasPrefix(file, row.Root+"/")) && len(row.Root) > depth {
			best, depth = row, len(row.Root)
		}
	}
	return best
}

// covers reports whether a file, or a message or a name in brackets, is within the member's root and not excluded.
func (m *member) covers(file string) bool {
	return strings.HasPrefix(file, "(") || source.InScope(m.Root, m.Exclude, file)
}
