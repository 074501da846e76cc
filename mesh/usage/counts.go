package usage

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

func init() { resolvers = append(resolvers, resolveCounts) }

// Tally is one way to count what a number is about.
type Tally struct {
	Number int
	// Which says what it takes in, if that is not all.
	Which string
}

// Counting is the Detail of a count.
type Counting struct {
	fact.Count
	// Holder has what is counted, and Tallies are the numbers that would be right.
	Holder  string
	Tallies []Tally
	// excused are numbers that may be right for all that can be told.
	excused   []int
	isPartial bool
}

func resolveCounts(uses fact.Uses, c *contract.Contract) (refs []Ref) {
	for _, count := range uses.Tools.Counts {
		counting := &Counting{Count: count}
		ref := Ref{ID: contract.ID{Kind: contract.ToolKind}, Written: count.Written, Place: count.Place, As: fact.Documented, Passing: true, Detail: counting}
		switch count.Of {
		case fact.CountsCommands:
			ref.ID.Owner = counting.commands(c)
		case fact.CountsEndpoints:
			ref.ID.Owner = counting.endpoints(c)
		default:
			ref.ID = toolID(count.In[0], "")
			counting.tools(c)
		}
		if ref.Verdict = counting.verdict(); ref.Verdict == Unverified {
			ref.Why = "what it counts is not all known"
		}
		refs = append(refs, ref)
	}
	return refs
}

func (n *Counting) verdict() Verdict {
	switch {
	case slices.ContainsFunc(n.Tallies, func(t Tally) bool { return n.fits(t.Number) }):
		return Valid
	case len(n.Tallies) == 0 || slices.ContainsFunc(n.excused, n.fits), n.Tentative && !slices.ContainsFunc(n.Tallies, n.isNear):
		return Incidental
	case n.isPartial:
		return Unverified
	}
	return Wrong
}

func (n *Counting) fits(actual int) bool {
	switch n.Precision {
	case fact.AtLeast:
		return actual >= n.Number
	case fact.About:
		return 4*max(actual-n.Number, n.Number-actual) <= max(actual, n.Number)
	}
	return actual == n.Number
}

// isNear reports whether a number may once have been right.
func (n *Counting) isNear(t Tally) bool {
	return 3*min(t.Number, n.Number) >= 2*max(t.Number, n.Number)
}

func (n *Counting) tools(c *contract.Contract) {
	n.Holder, n.isPartial = Holder(n.In[0].Owner, n.In[0].Folder), mayHaveMoreTools(n.In, c)
	sum := 0
	for i, in := range n.In {
		tools := c.ToolsIn(in.Owner, in.Folder, n.Of == fact.CountsSlash)
		for _, tally := range n.tallies(tools) {
			if i == 0 || n.fits(tally.Number) {
				n.Tallies = append(n.Tallies, tally)
			}
		}
		sum += len(tools)
	}
	if len(n.In) > 1 {
		n.excused = append(n.excused, sum)
	}
}

// tallies counts the tools of one package, and adds to the excused numbers.
func (n *Counting) tallies(tools []*contract.Tool) []Tally {
	count := func(holds func(*contract.Tool) bool) int {
		return len(slices.DeleteFunc(slices.Clone(tools), func(t *contract.Tool) bool { return !holds(t) }))
	}
	starting := func(prefix string) Tally {
		return Tally{count(func(t *contract.Tool) bool { return strings.HasPrefix(t.Name, prefix) }), "named `" + prefix + "*`"}
	}
	// What lies in a file or folder that the text names, or is named for a word of it, may be all that is meant.
	for _, hint := range n.Hints {
		n.excused = append(n.excused, count(func(t *contract.Tool) bool {
			return strings.HasSuffix("/"+t.Place.File, "/"+hint) || strings.Contains("/"+path.Dir(t.Place.File)+"/", "/"+strings.Trim(hint, "/")+"/") ||
				((n.Tentative || n.Group) && slices.ContainsFunc(contract.Words(t.Name), func(word string) bool { return contract.SameNoun(word, hint) }))
		}))
	}
	listed := slices.DeleteFunc(slices.Clone(tools), func(t *contract.Tool) bool { return !slices.Contains(n.Listed, t.Name) })
	switch {
	case n.Group && len(listed) > 0:
		// The list may leave out some of the tools that are declared with its own.
		n.excused = append(n.excused, len(n.Listed), len(tools), count(func(t *contract.Tool) bool {
			return slices.ContainsFunc(listed, func(other *contract.Tool) bool { return other.Place.File == t.Place.File })
		}))
		if n.Number < len(listed) {
			n.excused, n.isPartial = nil, false
		}
		return []Tally{{len(listed), "listed here"}}
	case n.Group || len(tools) == 0:
		return nil
	case n.Tentative:
		n.excused = append(n.excused, len(n.Listed))
	}
	if n.Prefix != "" {
		return []Tally{starting(n.Prefix)}
	}
	tallies := []Tally{{Number: count(func(t *contract.Tool) bool { return !t.Skill })}}
	if tallies[0].Number < len(tools) {
		tallies = append(tallies, Tally{len(tools), "with its skills"})
	}
	prefixes := map[string]bool{}
	for _, tool := range tools {
		prefixes[contract.ToolPrefix(tool.Name)] = true
	}
	for _, prefix := range slices.Sorted(maps.Keys(prefixes)) {
		if tally := starting(prefix); tally.Number > 1 && tally.Number < len(tools) {
			tallies = append(tallies, tally)
		}
	}
	for some := count(func(t *contract.Tool) bool { return !t.Optional }); some < len(tools); some++ {
		n.excused = append(n.excused, some)
	}
	return tallies
}

// commands counts in each of the usual ways, and returns the program's owner.
func (n *Counting) commands(c *contract.Contract) string {
	program := c.Program(n.Program)
	if program == nil && len(c.Programs) == 1 {
		program = c.Programs[0]
	}
	if program == nil || program.CLI == nil {
		return ""
	}
	var shown, all [3]int // at the top, with none below them, and in all
	for _, command := range program.CLI.Commands() {
		n.isPartial = n.isPartial || slices.Contains(command.Incomplete, contract.MoreCommands)
		for i, counts := range []bool{command.ParentPath() == "", len(program.CLI.Children(command)) == 0, true} {
			if counts && command.Path != "" {
				if all[i]++; !command.Hidden {
					shown[i]++
				}
			}
		}
		n.excused = append(n.excused, len(program.CLI.Children(command)))
	}
	n.Holder, n.excused = "`"+program.Names[0]+"`", append(n.excused, all[:]...)
	n.Tallies = slices.CompactFunc([]Tally{{shown[2], ""}, {shown[1], "without the groups"}, {shown[0], "at the top"}}, func(a, b Tally) bool { return a.Number == b.Number })
	return program.Owner
}

// endpoints counts operations and paths, and returns the API's owner.
func (n *Counting) endpoints(c *contract.Contract) string {
	if c.API == nil {
		return ""
	}
	shared, paths, byResource := 0, map[string]bool{}, map[string]int{}
	for _, endpoint := range c.API.Endpoints {
		if n.isPartial = n.isPartial || c.API.MayHaveMore(endpoint.Path); !endpoint.Internal {
			shared, paths[endpoint.Path] = shared+1, true
			byResource[contract.ParseRoute(endpoint.Path).Resource()]++
		}
	}
	n.Holder, n.excused = "the API", append(slices.Collect(maps.Values(byResource)), len(c.API.Endpoints), len(paths))
	n.Tallies = []Tally{{Number: shared}}
	return c.APIOwner
}

// Holder names a package in a message.
func Holder(owner, folder string) string {
	if folder == "." || folder == "" {
		return owner
	}
	return folder
}
