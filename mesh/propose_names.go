package mesh

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/leakguard"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/propose"
)

// prose returns what makes a declaration's text fit for a row.
func (d *draft) prose(ctx context.Context, row *member) func(string) string {
	policy := leakguard.Policy{Wording: map[string]string{}}
	for _, rule := range row.Wording {
		policy.Wording[rule.Word] = rule.Use
	}
	wording := leakguard.New(policy)
	objects := func(text string) bool {
		hasForbiddenWord := len(wording.Scan("", []byte(wording.Reword(text)))) > 0
		return hasForbiddenWord || d.isPrivate(ctx, text) || (d.fence != nil && d.hasStrayCode(ctx, text))
	}
	return func(text string) string {
		if d.fence != nil && len(d.fence.report.Gaps) > 0 && d.drawsOnPrivate() {
			return "" // nothing can vouch for it
		}
		// Rewording comes last, so that it cannot disguise a leak.
		return wording.Reword(propose.Strip(text, objects))
	}
}

func (d *draft) drawsOnPrivate() bool {
	return slices.ContainsFunc(d.jobs, func(j *job) bool { return j.isPrivate })
}

// hasStrayCode reports whether a private repo's text has a name from code that is neither public nor being proposed.
func (d *draft) hasStrayCode(ctx context.Context, text string) bool {
	return d.drawsOnPrivate() && slices.ContainsFunc(slices.Collect(propose.Names(text)), func(name string) bool {
		return propose.IsCode(name) && !d.asked()[keyOf(name)] && !d.fence.isPublished(ctx, keyOf(name))
	})
}

// withoutUnasked blots the names that only a private repo declares, and that the plan is not about.
// One of a single word may be plain English.
func (d *draft) withoutUnasked(ctx context.Context, text string) string {
	private, asked := d.privateKeys(), d.asked()
	for name := range propose.Names(text) {
		if key := keyOf(name); private[key] && !asked[key] && (name[0] == '/' || len(contract.Words(name)) > 1) && !d.fence.isPublished(ctx, key) {
			text = strings.ReplaceAll(text, name, "***")
		}
	}
	return text
}

func (p *planner) findPrivateKeys() map[string]bool {
	private := map[string]bool{}
	for _, n := range p.declaredNames() {
		if p.public.hides(n.owner) {
			for _, key := range n.keys {
				private[key] = true
			}
		}
	}
	return private
}

// asked holds the keys of the names that the jobs are about.
func (d *draft) asked() map[string]bool {
	var names []string
	for _, j := range d.jobs {
		if names = append(names, j.name()); j.need != nil {
			names = append(names, j.need.Name, j.need.After.Command)
		}
	}
	return keysIn(strings.Join(names, " "))
}

// newNames lists the names that a patch and its pull request have, and that no public repo's default branch has.
func (d *draft) newNames(ctx context.Context, patch string) (names []string, arePrivate bool) {
	var added strings.Builder
	for line := range strings.Lines(patch) {
		if strings.HasPrefix(line, "+") && !strings.HasPrefix(line, "+++ ") {
			added.WriteString(line)
		}
	}
	keys, listed := keysIn(added.String()), map[string]bool{}
	maps.Copy(keys, d.asked())
	isNew := func(key string) bool { return !listed[key] && !d.fence.isPublished(ctx, key) }
	for _, n := range d.declaredNames() {
		if n.isIn(keys) && slices.ContainsFunc(n.keys, isNew) {
			names, arePrivate = append(names, n.text), arePrivate || d.public.hides(n.owner)
			maps.Copy(listed, keysIn(n.text))
		}
	}
	// The rest of a mechanical edit is the target's own form, or its language's.
	taken := keys
	if !d.isHelped {
		taken = keysIn(d.declaredText())
	}
	for name := range propose.Names(added.String()) {
		if propose.IsCode(name) && taken[keyOf(name)] && isNew(keyOf(name)) {
			names, listed[keyOf(name)] = append(names, name), true
		}
	}
	slices.Sort(names)
	return names, arePrivate
}

// declaredText is all that the jobs' declarations say: descriptions, defaults, values and variables.
func (d *draft) declaredText() string {
	var text strings.Builder
	for _, j := range d.jobs {
		if j.need != nil {
			fmt.Fprintln(&text, j.need.Description, j.need.Now.Flag, j.need.Now.Endpoint, j.need.Now.Symbol)
		}
	}
	return text.String()
}

// declaredName is a name of the contract. A text has it if it has all its keys.
type declaredName struct {
	text, owner string
	keys        []string
}

func (n *declaredName) isIn(keys map[string]bool) bool {
	return len(n.keys) > 0 && !slices.ContainsFunc(n.keys, func(key string) bool { return !keys[key] })
}

// findDeclaredNames leaves out those of a bundled contract, which are public.
func (p *planner) findDeclaredNames() (names []declaredName) {
	add := func(owner, text string, spelled ...string) {
		if row := p.member(owner); row != nil && !strings.HasPrefix(row.Contract, config.BuiltinPrefix) {
			names = append(names, declaredName{text, owner, slices.Collect(maps.Keys(keysIn(strings.Join(spelled, " "))))})
		}
	}
	for _, kind := range contract.NamedKinds {
		for _, symbol := range p.contract.Of(kind) {
			n := symbol.Base()
			if add(n.Owner, n.Name, n.Name); !strings.Contains(n.Type, " ") {
				add(n.Owner, n.Type, n.Type)
			}
		}
	}
	for _, program := range p.readablePrograms() {
		for _, command := range append([]*contract.Command{program.CLI.Root}, program.CLI.Commands()...) {
			add(program.Owner, command.Path, command.Name())
			for _, flag := range command.Flags {
				add(program.Owner, flag.Name, flag.Name)
			}
		}
	}
	if p.contract.API != nil {
		for _, endpoint := range p.contract.API.Endpoints {
			fixed := slices.DeleteFunc(contract.ParseRoute(endpoint.Path).Segments, func(segment string) bool { return strings.ContainsAny(segment, "{*") })
			add(endpoint.Owner, endpoint.Path, "/"+strings.Join(fixed, "/"))
		}
	}
	return names
}

// keyOf is the same for each spelling of a name.
func keyOf(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "-", ""))
}

func keysIn(text string) map[string]bool {
	keys := map[string]bool{}
	for name := range propose.Names(text) {
		keys[keyOf(name)] = true
	}
	return keys
}
