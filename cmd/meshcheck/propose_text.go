package main

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/matrix"
	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/report"
)

const newNamesTitle = "Public for the first time"

// planCounts sums up a plan, the already-present repos first.
func planCounts(r *report.Report) (parts []string) {
	if r.Plan == nil {
		return nil
	}
	byLabel := map[string][]string{"already present": r.Plan.AlreadyPresent}
	for _, p := range r.Proposals {
		for label, holds := range map[string]bool{"edits": p.Patch != "", "tasks": len(p.Tasks) > 0, "blocked": len(p.Blocked) > 0, "not shown": isWithheld(&p)} {
			if holds {
				byLabel[label] = append(byLabel[label], p.Repo)
			}
		}
	}
	for _, label := range []string{"already present", "edits", "tasks", "blocked", "not shown"} {
		if len(byLabel[label]) > 0 {
			parts = append(parts, label+": "+strings.Join(byLabel[label], ", "))
		}
	}
	if len(r.Proposals) == 0 && (len(parts) > 0 || len(r.Coverage) > 0) {
		parts = append(parts, "nothing to propose")
	}
	return parts
}

func isWithheld(p *propose.Proposal) bool { return p.Patch == "" && len(p.Tasks)+len(p.Blocked) == 0 }

// standing says in a line what a proposal comes to.
func standing(p *propose.Proposal) string {
	switch {
	case len(p.Blocked) > 0:
		return "blocked"
	case isWithheld(p):
		return "its proposal draws on a private repo, and is shown with --audience private"
	case p.Patch == "":
		return "no edit"
	case p.Base == "":
		return "branch " + p.Branch
	}
	return "branch " + p.Branch + " from " + p.Base[:min(7, len(p.Base))]
}

// nextStep says how a plan is applied, if there is anything to apply.
func nextStep(r *report.Report) string {
	for _, p := range r.Proposals {
		if (p.Patch != "" || isWithheld(&p)) && r.PlanFile == "" {
			return "meshcheck propose --out PLAN writes this plan, for meshcheck apply"
		} else if p.Patch != "" || isWithheld(&p) {
			return "meshcheck apply " + shellQuoted(r.PlanFile) + " --approve " + r.Plan.Digest
		}
	}
	return ""
}

func (t *textWriter) plan() {
	for i := range t.report.Proposals {
		t.proposal(&t.report.Proposals[i])
	}
}

func (t *textWriter) digest() {
	if next := nextStep(t.report); next != "" {
		fmt.Fprintf(t, "\n%s %s\n  %s\n", t.SGR(bold, "Digest"), t.report.Plan.Digest, oneLine(next))
	}
}

// writeProposal shows all that one repo would get.
func writeProposal(w io.Writer, style matrix.Style, p *propose.Proposal) {
	t := &textWriter{Style: style}
	t.proposal(p)
	_, _ = t.WriteTo(w)
}

func (t *textWriter) proposal(p *propose.Proposal) {
	fmt.Fprintf(t, "\n%s  %s\n", t.SGR(bold, oneLine(p.Repo)), oneLine(standing(p)))
	if p.Patch != "" {
		fmt.Fprintf(t, "\n  %s\n\n", t.SGR(bold, oneLine(p.Title)))
		lines := strings.Split(strings.TrimSuffix(p.Body, "\n"), "\n")
		for i, line := range lines {
			if slices.Contains(p.Tasks, strings.TrimSpace(line)) {
				lines[i] = "    (the tasks below)"
			}
		}
		for _, line := range slices.Compact(lines) {
			fmt.Fprintln(t, strings.TrimRight("  "+oneLine(line), " "))
		}
		fmt.Fprintln(t)
	}
	inHunk := false
	for _, line := range patchLines(p.Patch) {
		inHunk = (inHunk || strings.HasPrefix(line, "@@")) && !strings.HasPrefix(line, "diff ")
		color := map[byte]string{'+': "32", '-': "31", '@': "36"}[line[0]]
		if !inHunk {
			color = bold
		}
		if color != "" {
			line = t.SGR(color, line)
		}
		fmt.Fprintln(t, line)
	}
	t.list("Why "+p.Repo+" is blocked", p.Blocked)
	t.list(newNamesTitle+" in "+p.Repo, p.NewNames)
	t.list("Tasks in "+p.Repo, p.Tasks)
}

// patchLines are a patch's lines as they are shown: with their tabs, and with nothing else that steers a terminal.
func patchLines(patch string) (lines []string) {
	for line := range strings.Lines(patch) {
		cells := strings.Split(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"), "\t")
		for i, cell := range cells {
			cells[i] = printable(cell)
		}
		if line = strings.Join(cells, "\t"); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func markdownPlan(out *bytes.Buffer, r *report.Report) {
	for _, p := range r.Proposals {
		fmt.Fprintf(out, "\n### %s\n\n%s\n", markdownText(p.Repo), markdownText(standing(&p)))
		if p.Patch != "" {
			fence := "``" + fenceFor(p.Patch)
			fmt.Fprintf(out, "\n**%s**\n\n%sdiff\n%s\n%s\n", markdownText(p.Title), fence, strings.Join(patchLines(p.Patch), "\n"), fence)
		}
		markdownList(out, "Why "+markdownText(p.Repo)+" is blocked", p.Blocked)
		markdownList(out, newNamesTitle+" in "+markdownText(p.Repo), p.NewNames)
		markdownList(out, "Tasks in "+markdownText(p.Repo), p.Tasks)
	}
	if nextStep(r) != "" {
		fmt.Fprintf(out, "\nDigest: `%s`\n", r.Plan.Digest)
	}
}
