package gocli

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// described is a command as its library's model reads it, before it has a path.
type described struct {
	contract.Command
	names    []word // one, unless the name depends on the path taken
	usage    string
	children []*described
	literal  *eval.Object // urfave/cli's
	reading  reading
}

type word struct {
	text  string
	place fact.Place
}

// spellings lists what a text may be. complete is false if it may be something else too.
func spellings(v eval.Value) (words []word, complete bool) {
	complete = true
	for _, variant := range eval.ToText(v).Variants(nil) {
		text := variant.String()
		if first, _, _ := strings.Cut(text, " "); strings.Contains(first, fact.Hole) {
			complete = false
		} else if text != "" {
			words = append(words, word{text, variant.Place()})
		}
	}
	return words, complete
}

// texts lists the known strings of a list.
func texts(list eval.Value) (all []string, complete bool) {
	complete = true
	for _, it := range eval.Elements(list) {
		words, known := spellings(it.Value)
		for _, w := range words {
			all = append(all, w.text)
		}
		complete = complete && known
	}
	return all, complete
}

// prose returns the first line of a help text, if it is known.
func prose(v eval.Value) string {
	text, _ := eval.Const(v)
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line
}

func isTrue(v eval.Value) bool { return v == eval.Bool(true) }

func mayBeTrue(v eval.Value) bool {
	_, unset := v.(eval.Nil)
	return !unset && v != eval.Bool(false)
}

func isSet(v eval.Value) bool {
	_, unset := v.(eval.Nil)
	return !unset
}

// objects lists the objects that a value may be. complete is false if it may be an unknown.
func objects(v eval.Value) (found []*eval.Object, complete bool) {
	complete = true
	for _, alt := range eval.Alternatives(v) {
		if o := eval.AsObject(alt); o != nil && !o.Open {
			found = append(found, o)
		} else if isSet(alt) {
			complete = false
		}
	}
	return found, complete
}

func (d *described) lacks(gap contract.Gap, lacking bool) {
	if lacking && !d.Lacks(gap) {
		d.Incomplete = append(d.Incomplete, gap)
	}
}

func (d *described) addFlag(flag contract.Flag) {
	at := slices.IndexFunc(d.Flags, func(have contract.Flag) bool { return have.Name == flag.Name })
	if at < 0 {
		d.Flags = append(d.Flags, flag)
	} else if d.Flags[at].Type != flag.Type {
		d.Flags[at].Type = "" // it depends on the path taken
	}
}

// mayDescend reports whether one more child of d is within the bounds, and marks d if not.
func (md *model) mayDescend(d *described, depth int) bool {
	md.visits++
	within := depth < maxNesting && md.visits <= maxVisits
	d.lacks(contract.MoreCommands, !within)
	return within
}

// toSurface flattens the tree whose root is d.
func (md *model) toSurface(d *described, parser contract.Parser) *contract.Surface {
	surface := &contract.Surface{Parser: parser}
	index := map[string]int{}
	var flatten func(d *described, path string)
	flatten = func(d *described, path string) {
		for _, gap := range md.strayed {
			d.lacks(gap, gap != contract.MoreCommands || len(d.children) > 0)
		}
		d.Args = nil
		d.SetUsage(d.usage, len(d.children) > 0)
		d.ArgsFromHelp = len(d.Args) > 0
		d.noteReading()
		for _, child := range d.children {
			for _, name := range child.names {
				if len(child.names) > 1 && !md.mayDescend(d, 0) {
					break
				}
				childPath := strings.TrimSpace(path + " " + name.text)
				at, seen := index[childPath]
				if !seen {
					at, index[childPath] = len(surface.Commands), len(surface.Commands)
					surface.Commands = append(surface.Commands, contract.Command{})
				}
				flatten(child, childPath)
				merged := &described{Command: child.Command}
				if seen { // built once on each of two paths
					merged.Command = surface.Commands[at]
					for _, flag := range child.Flags {
						merged.addFlag(flag)
					}
				}
				merged.Path, merged.Place = childPath, name.place
				surface.Commands[at] = merged.Command
			}
		}
	}
	flatten(d, "")
	if len(d.names) > 0 {
		surface.Program = d.names[len(d.names)-1].text
	}
	surface.GlobalFlags, surface.Args, surface.Incomplete = d.Flags, d.Args, d.Incomplete
	return surface
}
