package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/report"
)

// behaviours is the table of integrations: a column for each, and a row for each scenario's name.
type behaviours struct {
	Columns []string
	Rows    []behaviour
}

type behaviour struct {
	Name  string
	Cells []string // empty where the integration has no such scenario
}

const (
	knownCell       = "known"
	notSelectedCell = "-"
)

func behavioursOf(r *report.Report) (table behaviours) {
	all := slices.DeleteFunc(slices.Concat(r.Scenarios, r.NotSelected), func(s report.Scenario) bool { return s.Integration == "" })
	var names []string
	for _, s := range all {
		table.Columns, names = append(table.Columns, s.Suite), append(names, s.Name)
	}
	table.Columns, names = report.Distinct(table.Columns), report.Distinct(names)
	for _, name := range names {
		table.Rows = append(table.Rows, behaviour{name, make([]string, len(table.Columns))})
	}
	for _, s := range all {
		table.Rows[slices.Index(names, s.Name)].Cells[slices.Index(table.Columns, s.Suite)] = cellOf(s)
	}
	return table
}

// headingEvery is the fewest rows between two headings.
const headingEvery = 12

// withHeadings names the columns again where the next integration's rows begin, since the table outgrows a screen.
func (table behaviours) withHeadings() (rows []behaviour) {
	owner, since := -1, headingEvery
	for _, row := range table.Rows {
		first := slices.IndexFunc(row.Cells, func(cell string) bool { return cell != "" })
		if first != owner && since >= headingEvery {
			rows, since = append(rows, behaviour{"", table.Columns}), 0
		}
		rows, owner, since = append(rows, row), first, since+1
	}
	return rows
}

func cellOf(s report.Scenario) string {
	switch {
	case s.Known:
		return knownCell
	case s.Result == "":
		return notSelectedCell
	}
	return string(s.Result)
}

// outsideTable lists the scenarios that drive no integration.
func outsideTable(r *report.Report) []report.Scenario {
	return slices.DeleteFunc(slices.Clone(r.Scenarios), func(s report.Scenario) bool { return s.Integration != "" })
}

// howRun has a line for each way that an integration was run. Only its most frequent way names no scenario.
func howRun(r *report.Report) (lines []string) {
	for _, column := range behavioursOf(r).Columns {
		var ways []string
		names := map[string][]string{}
		for _, s := range r.Scenarios {
			if s.Suite == column && s.Via != "" && s.Result != report.Skip {
				ways, names[s.Via] = append(ways, s.Via), append(names[s.Via], s.Name)
			}
		}
		ways = report.Distinct(ways)
		slices.SortStableFunc(ways, func(a, b string) int { return len(names[b]) - len(names[a]) })
		for i, way := range ways {
			if i > 0 || len(ways) > 1 && len(names[way]) == len(names[ways[1]]) {
				way += " (" + strings.Join(names[way], ", ") + ")"
			}
			lines = append(lines, column+": "+way)
		}
	}
	return lines
}

func notReached(r *report.Report) (lines []string) {
	if r.Unreached == nil {
		return nil
	}
	for i, names := range [][]string{r.Unreached.Commands, r.Unreached.Routes} {
		if len(names) > 0 {
			lines = append(lines, report.Plural(len(names), []string{"command", "route"}[i])+": "+strings.Join(names, ", "))
		}
	}
	return lines
}

func (t *textWriter) integrations() {
	table := behavioursOf(t.report)
	if len(table.Rows) == 0 {
		return
	}
	// Every cell is coloured, with codes of one length, so that the columns line up.
	colors := map[string]string{string(report.Pass): "0;32", string(report.Fail): "1;31", string(report.Skip): "1;33", knownCell: "0;33"}
	t.section("Integrations", func(columns io.Writer) {
		for _, row := range table.withHeadings() {
			fmt.Fprint(columns, "  ", oneLine(row.Name))
			for _, cell := range row.Cells {
				fmt.Fprint(columns, "\t", t.SGR(cmp.Or(colors[cell], "0;39"), oneLine(cmp.Or(cell, "·"))))
			}
			fmt.Fprintln(columns)
		}
	})
	t.list("Run through", howRun(t.report))
}

func markdownIntegrations(out *bytes.Buffer, r *report.Report) {
	table := behavioursOf(r)
	if len(table.Rows) == 0 {
		return
	}
	fmt.Fprint(out, "\n### Integrations\n\n")
	for i, row := range append([]behaviour{{"behaviour", table.Columns}}, table.Rows...) {
		if markdownRow(out, append([]string{row.Name}, row.Cells...)...); i == 0 {
			fmt.Fprintln(out, strings.Repeat("|---", len(row.Cells)+1)+"|")
		}
	}
	markdownList(out, "Run through", howRun(r))
}
