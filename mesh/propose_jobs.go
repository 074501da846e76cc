package mesh

import (
	"cmp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/matrix"
	"github.com/meshcheck/meshcheck/mesh/change"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/propose/members"
	"github.com/meshcheck/meshcheck/mesh/propose/rewrite"
	"github.com/meshcheck/meshcheck/mesh/propose/rows"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// job is one thing that one row has to do: follow a declaration or, with no need, mend a finding.
// Its edits are taken or left together.
type job struct {
	propose.Result
	row     *member
	subject *subject
	need    *propose.Need
	// faults are the uses that it is to mend.
	faults []judged
	// isPrivate says that it draws on a private repo's declarations.
	isPrivate bool
}

func (j *job) isAddition() bool { return j.need != nil && j.need.Kind == change.Added }

// jobsOf lists what a row has to do, with no edits yet.
func (p *planner) jobsOf(row *member) (jobs []*job) {
	taken := map[usage.Token]bool{}
	var others []judged
	for _, s := range p.subjects {
		cell := p.cell(s, row)
		// A client's change does not cause a sibling's faults, and to let go of a surface asks nothing of others.
		if status := cell.ground.Status(); status == matrix.Present || cell.ground == matrix.Unreadable || (s.byClient && s.Change != change.Added) {
			continue
		}
		for _, j := range p.jobsIn(cell) {
			for _, use := range j.faults {
				taken[use.Token()] = true
			}
			jobs = append(jobs, j)
		}
	}
	slices.SortStableFunc(jobs, func(a, b *job) int { return a.declaredAt().Compare(b.declaredAt()) })
	for _, use := range p.surveys[row].judged {
		if p.isToMend(&use) && !taken[use.Token()] {
			others, taken[use.Token()] = append(others, use), true
		}
	}
	for _, use := range others {
		jobs = append(jobs, &job{row: row, faults: []judged{use}, isPrivate: !p.public.mayDisclose(&use.Ref)})
	}
	return jobs
}

// isToMend reports whether a use has a fault that the plan is about.
func (p *planner) isToMend(use *judged) bool {
	return use.fault != nil && (p.Fixes || use.isStale || use.isCollateral ||
		slices.ContainsFunc(p.subjects, func(s *subject) bool { return !s.byClient && s.concerns(&use.Ref) }))
}

func (p *planner) jobsIn(cell *cell) (jobs []*job) {
	s := cell.subject
	add := func(found change.Change) *job {
		j := &job{row: cell.member, subject: s, isPrivate: p.public.isSecret(s)}
		j.need = &propose.Need{Change: found, Now: declarationIn(p.contract, found.After), Was: declarationIn(p.before, found.Before)}
		for _, use := range cell.uses {
			if use.ID == found.After || use.ID == found.Before || use.Verdict == usage.Unverified {
				if j.need.Uses = append(j.need.Uses, p.useOf(&use)); use.fault != nil && found.Kind != change.Added {
					j.faults = append(j.faults, use)
				}
			}
		}
		j.hideConstant()
		return j
	}
	followed := map[contract.ID]bool{}
	for _, id := range s.ids {
		cause, isChanged := p.changes[id]
		if !isChanged || s.byClient || cause.Kind != s.Change {
			continue
		}
		found := cause.Change
		if now := declarationIn(p.contract, found.After); found.Kind == change.Renamed && p.public.isSecret(s) && isInternal(now) {
			found = change.Change{Kind: change.Removed, Before: found.Before, Name: found.Previous}
		}
		if j := add(found); len(j.faults) > 0 || (len(j.need.Uses) > 0 && cell.ground == matrix.Undecided) {
			jobs, followed[found.After] = append(jobs, j), true
		}
	}
	for _, t := range cell.lacking {
		if !followed[t.id] {
			jobs = append(jobs, add(change.Change{Kind: change.Added, After: t.id, Name: t.name()}))
		}
	}
	return jobs
}

// hideConstant keeps the name of a private constant out of the plan. Others know such a limit by its figure, or in words.
func (j *job) hideConstant() {
	limit, isLimit := cmp.Or(j.need.Now.Symbol, j.need.Was.Symbol).(*contract.Limit)
	if !isLimit || !j.isPrivate || !limit.Constant {
		return
	}
	if j.need.Name = strings.Join(contract.Words(limit.Name), " "); len(j.faults) > 0 {
		j.need.Name = j.faults[0].Written
	}
}

func (t *target) name() string {
	switch {
	case t.endpoint != nil:
		return t.endpoint.String()
	case t.id.Kind == contract.CommandKind:
		return t.id.Command
	}
	return t.id.Name
}

func declarationIn(c *contract.Contract, id contract.ID) propose.Declaration {
	s := &subject{}
	if c != nil && id != (contract.ID{}) {
		s.add(c, id)
	}
	if len(s.targets) == 0 {
		return propose.Declaration{}
	}
	t := s.targets[0]
	return propose.Declaration{Program: t.program, Command: t.command, Flag: t.flag, Endpoint: t.endpoint, Symbol: t.symbol}
}

func isInternal(d propose.Declaration) bool {
	return (d.Endpoint != nil && d.Endpoint.Internal) || (d.Symbol != nil && d.Symbol.Base().Hidden)
}

// declaredAt orders additions as their owner does. It is zero for any other job.
func (j *job) declaredAt() fact.Place {
	switch now := j.need.Now; {
	case !j.isAddition():
		return fact.Place{}
	case now.Symbol != nil:
		return now.Symbol.Base().Place
	case now.Endpoint != nil:
		return now.Endpoint.Place
	case now.Flag != nil:
		return now.Flag.Place
	default:
		return now.Command.Place
	}
}

// useOf is a use with its fault in words that a plan may hold.
func (p *planner) useOf(use *judged) propose.Use {
	out := propose.Use{Ref: use.Ref, Fault: use.fault, IsStale: use.isStale}
	if use.fault != nil && !p.public.mayDisclose(&use.Ref) {
		bare := *use.fault
		bare.Bare = p.byRoles(bare.Bare)
		bare.Fault, bare.Advice, out.Fault = bare.Bare, "", &bare
	}
	return out
}

// byRoles calls the private repos in a sentence by their roles.
func (p *planner) byRoles(sentence string) string {
	words := strings.Split(sentence, " ")
	for i, word := range words {
		if name := strings.TrimRight(word, ",;"); p.public.hides(name) {
			words[i] = "the " + strings.ReplaceAll(string(p.member(name).Role), "-", " ") + word[len(name):]
		}
	}
	return strings.Join(words, " ")
}

// workOut fills in the edits and tasks of one row's jobs.
func (p *planner) workOut(row *member, jobs []*job, prose func(string) string) {
	s := p.surveys[row]
	repo := &propose.Repo{
		Name: row.Name, Role: string(row.Role), Files: row.tree.Files(), Read: row.tree.Read,
		Facts: &s.uses, Contract: p.contract, Before: p.before, Prose: prose,
	}
	for i := range s.judged {
		repo.Uses = append(repo.Uses, p.useOf(&s.judged[i]))
	}
	for _, j := range jobs {
		switch {
		case slices.ContainsFunc(j.faults, s.pins.excuses): // it must wait for its pin to move
		case j.need == nil:
			use := p.useOf(&j.faults[0])
			j.Result = rewrite.Fix(repo, &use)
		case j.isAddition():
			j.need.Description = prose(descriptionOf(j.need.Now))
			j.Result = additionTo(repo, j.need)
		case j.need.Kind == change.Removed:
			j.Result = rows.Remove(repo, j.need)
		default:
			j.Result = rewrite.Follow(repo, j.need)
		}
	}
}

// excuses reports whether a faulty use still works at the version that its repo is pinned to.
func (p *pins) excuses(use judged) bool {
	if p == nil {
		return false
	}
	_, pin := p.pinOf(&use.Ref)
	return pin != "" && use.fault.Warning
}

// additionTo gives a repo of code no row in its docs for what its code lacks.
func additionTo(repo *propose.Repo, need *propose.Need) (result propose.Result) {
	if repo.Role == string(config.Docs) {
		return rows.Add(repo, need)
	}
	if need.After.Kind == contract.FieldKind {
		if result = members.Add(repo, need); len(result.Edits) > 0 {
			result.Edits = append(result.Edits, rows.Add(repo, need).Edits...)
		}
	}
	return result
}

func descriptionOf(d propose.Declaration) string {
	field, _ := d.Symbol.(*contract.Field)
	switch {
	case d.Flag != nil:
		return d.Flag.Usage
	case d.Command != nil:
		return d.Command.Usage
	case d.Endpoint != nil:
		return d.Endpoint.Usage
	}
	return cmp.Or(field, &contract.Field{}).Usage
}
