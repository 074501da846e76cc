package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"golang.org/x/term"

	"github.com/meshcheck/meshcheck/mesh/apply"
)

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// askOn shows a change and reads the answer. Anything but a yes is a no, and so is all that follows the end of input.
func askOn(in io.Reader, out io.Writer, isPublic bool) apply.Ask {
	answers := bufio.NewScanner(in)
	return func(c *apply.Change, question string) bool {
		if isPublic && (c.IsPrivate || c.Unpublished) {
			fmt.Fprintf(out, "The change to %s draws on a private repo, so it is neither shown nor applied; pass --audience private\n", oneLine(c.Repo))
			return false
		}
		writeProposal(out, styleOf(out), c.Proposal)
		fmt.Fprintf(out, "\n%s [y/N] ", oneLine(question))
		if !answers.Scan() {
			fmt.Fprintln(out)
			return false
		}
		answer := strings.ToLower(strings.TrimSpace(answers.Text()))
		return answer == "y" || answer == "yes"
	}
}

func appliedText(results []*apply.Result) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, r := range results {
		detail := cmp.Or(r.Reason, r.URL, strings.TrimSpace(r.Branch+" "+r.Commit[:min(len(r.Commit), 7)]))
		fmt.Fprintf(table, "%s\t%s\t%s\n", oneLine(r.Repo), r.Status, oneLine(detail))
	}
	_ = table.Flush() // a Builder takes all
	hasWritten := hasStatus(results, apply.Committed, apply.Opened)
	switch {
	case hasStatus(results, apply.Failed):
		text.WriteString("\nNot finished. Run the same command again: it goes on from here, and makes nothing twice.\n")
	case !hasWritten && hasStatus(results, apply.Refused, apply.Declined):
		text.WriteString("\nNothing was written.\n")
	case !hasWritten && !hasStatus(results, apply.AlreadyThere):
		text.WriteString("The plan has no edits to apply.\n")
	}
	return text.String()
}
