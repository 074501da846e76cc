package mesh

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/change"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/report"
)

const (
	// maxLines bounds each list of a commit message or a pull request.
	maxLines = 40
	// maxSlug is about how long the readable part of a branch's name gets.
	maxSlug = 40
)

// name is the surface as the job's repo has it, or will.
func (j *job) name() string {
	if j.need == nil {
		return j.faults[0].Written
	}
	return cmp.Or(j.need.Previous, j.need.Name)
}

// summary says what a job does. It names the surface, and nothing else of its owner.
func (j *job) summary() string {
	code := func(name string) string { return "`" + strings.ReplaceAll(name, "`", "") + "`" }
	if j.need == nil {
		switch use := j.faults[0]; use.fault.Rule {
		case "flag-after-positional":
			return "put " + code(use.Written) + " before the arguments of " + code(use.Path())
		case "swapped-arguments":
			return "put the arguments of " + code(use.Path()) + " in order"
		case "stale-count", "stale-limit":
			return "correct the figure " + code(strings.Trim(use.Written, "()"))
		default:
			return "fix " + code(use.Written) + " (" + use.fault.Rule + ")"
		}
	}
	id := cmp.Or(j.need.After, j.need.Before)
	surface := "the " + strings.TrimSuffix(id.Kind.Noun(), "s") + " " + code(j.name())
	if id.Kind == contract.FlagKind && id.Command != "" && len(j.subject.ids) == 1 {
		surface += " of " + code(id.Command)
	}
	switch j.need.Kind {
	case change.Added:
		if id.Kind == contract.LimitKind {
			return "state the default or the bounds of " + code(j.name())
		}
		return map[bool]string{true: "document ", false: "add "}[j.row.Role == config.Docs] + surface
	case change.Renamed:
		return "rename " + surface + " to " + code(j.need.Name)
	case change.Removed:
		return "remove " + surface
	}
	return "update " + surface
}

// instruction is the summary for a task, which stands alone.
func (p *planner) instruction(j *job) string {
	switch {
	case j.need == nil:
		return p.complaint(&j.faults[0])
	case j.isAddition() && j.need.Now.Flag != nil && len(j.subject.ids) > 1:
		return j.summary() + " of `" + j.need.Now.Program.CLI.Title(j.need.Now.Command) + "`"
	}
	return j.summary()
}

// word gives a proposal its branch, commit message and pull request.
func (d *draft) word(ctx context.Context, p *propose.Proposal, tasks []propose.Task) {
	var done, origins, left []string
	for _, j := range d.jobs {
		if len(j.Edits) == 0 && (!d.isHelped || d.left(j, d.state) > 0) {
			continue
		}
		done = append(done, capital(j.summary()))
		if s := j.subject; s != nil && s.Change != change.Queried && !s.byClient && !slices.Contains(d.rows, d.member(s.Origin)) {
			origins = append(origins, s.Origin)
		}
	}
	switch done = report.Distinct(done); {
	case len(done) == 1:
		p.Title = strings.ReplaceAll(done[0], "`", "")
	case d.Fixes:
		p.Title = "Fix what the audit found"
	default:
		p.Title = "Catch up with the other repos"
	}
	if p.Message = p.Title + "\n"; len(done) > 1 {
		p.Body = listOfLines("- ", done)
		p.Message += "\n" + p.Body
	}
	if len(origins) > 0 && d.public.hides(origins[0]) {
		p.Body += "\nMerge this once the change that it follows is released.\n"
	} else if len(origins) > 0 {
		p.Body += "\nMerge this once the change to `" + origins[0] + "` is released.\n"
	}
	for _, task := range tasks {
		if line := strings.Join(strings.Fields(task.String()), " "); d.fence == nil || len(d.fence.scan(ctx, d.rows[0], line)) == 0 {
			left = append(left, line)
		}
	}
	if len(left) > 0 { // as code, in which a forge links and mentions nothing
		p.Body += "\nStill to do by hand:\n\n" + listOfLines("    ", left)
	}
	p.Body = strings.TrimLeft(p.Body+"\nProposed by meshcheck.\n", "\n")
	sum := sha256.Sum256([]byte(p.Repo + "\n" + p.Patch))
	p.Branch = fmt.Sprintf("meshcheck/%s-%x", slug(p.Title), sum[:3])
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

func listOfLines(marker string, lines []string) (list string) {
	for _, line := range lines[:min(len(lines), maxLines)] {
		list += marker + line + "\n"
	}
	if more := len(lines) - maxLines; more > 0 {
		list += fmt.Sprintf("%sand %d more\n", marker, more)
	}
	return list
}

// slug keeps the underscores of a name, since its words alone may be some that the repo forbids.
func slug(title string) string {
	isSeparator := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '_' }
	var words []string
	for _, word := range strings.FieldsFunc(strings.ToLower(title), isSeparator) {
		if len(strings.Join(words, "-")+word) > maxSlug {
			break
		}
		if word != "the" {
			words = append(words, word)
		}
	}
	return strings.Join(words, "-")
}
