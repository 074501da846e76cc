package scriptcli

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/clitree"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
)

// run is a command that was handed the program's arguments, as it stood then.
type run struct {
	root    *eval.Object
	surface *contract.Surface
	lenient bool // it leaves what it does not know to other code
}

// describe lists a tree as it stands now.
func (md *model) describe(root *eval.Object) *contract.Surface {
	library := commandOf(root).library
	md.Builder = clitree.Builder{Strayed: md.Strayed}
	d := library.describe(md, root, nil, 0)
	surface := md.Flatten(d, library.parser, func(*clitree.Node) {})
	surface.Parsing = d.Parsing
	return surface
}

// surface describes the largest tree that was run or, failing that, built.
func (md *model) surface() *contract.Surface {
	var best run
	candidates := slices.Clone(md.runs)
	for _, r := range md.runs {
		candidates = append(candidates, run{r.root, md.describe(r.root), r.lenient}) // a circular import adds to it late
	}
	for _, o := range md.made {
		if len(md.runs) == 0 && !clitree.IsSet(o.Get("parent")) {
			candidates = append(candidates, run{root: o, surface: md.describe(o)})
		}
	}
	for _, r := range candidates {
		if clitree.Size(r.surface) > clitree.Size(best.surface) {
			best = r
		}
	}
	if best.surface == nil || !best.surface.HasCLI() {
		return nil
	}
	md.noteOtherRuns(best)
	for _, file := range md.entry.Nearby {
		if (len(md.runs) == 0 || md.entry.Untraced) && !slices.ContainsFunc(md.loader.loaded, func(unit eval.Unit) bool { return unit.Path == file }) {
			md.loader.Units(file) // whatever runs the program may add to it
		}
	}
	md.noteUnreached()
	if md.loadsUnseen && len(best.surface.Commands) > 0 && !slices.Contains(best.surface.Incomplete, contract.MoreCommands) {
		best.surface.Incomplete = append(best.surface.Incomplete, contract.MoreCommands)
	}
	md.noteArgvReaders(best.surface)
	best.surface.SuppliesFlags = best.surface.SuppliesFlags || best.surface.RequiresFlags() && md.suppliesFlags()
	for _, gap := range md.Strayed {
		best.surface.Doubt(gap)
	}
	slices.Sort(md.unplaced)
	best.surface.Unplaced = slices.Compact(md.unplaced)
	return best.surface
}

// noteOtherRuns allows for the parsers that see the arguments before the chosen one, after it, or in its place.
func (md *model) noteOtherRuns(best run) {
	isStrict := len(md.runs) == 0
	for _, other := range md.runs {
		if other.root == best.root {
			isStrict = isStrict || !other.lenient
			continue
		}
		if clitree.IsSet(other.root.Get("parent")) {
			continue // a subcommand that is run by itself
		}
		for _, c := range contract.NewCLI(other.surface).Commands() {
			if c.Path != "" {
				md.unplaced = append(append(md.unplaced, c.Name()), c.Aliases...)
			}
			for _, flag := range c.Flags {
				md.unplaced = append(md.unplaced, flag.Names()...)
			}
		}
	}
	if !isStrict {
		md.Strayed = append(md.Strayed, contract.MoreFlags)
		best.surface.ExactArgs = false
		for i := range best.surface.Commands {
			best.surface.Commands[i].ExactArgs = false
		}
	}
}
