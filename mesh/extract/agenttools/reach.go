package agenttools

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// callers finds the code that names the functions around the sites. It returns what is worth running:
// that which may supply a name that is still open, and that of other packages, which then have the tools too.
func (md *model) callers(sites []*site, followed map[*ir.Node]bool) (next []*site) {
	byName := map[string][]*site{}
	var names []string
	for _, s := range sites {
		for _, name := range s.names {
			if byName[name] = append(byName[name], s); len(byName[name]) == 1 && name != ir.DefaultExport {
				names = append(names, name)
			}
		}
	}
	open := map[*ir.Node]bool{}
	for _, r := range md.found {
		open[r.entry] = open[r.entry] || (r.Name == "" && !r.isSettled)
	}
	for _, unit := range md.Holding(names) {
		original := map[string]string{}
		for _, imp := range unit.Imports {
			original[imp.Local] = imp.Name
		}
		callees := func(n *ir.Node) []*site {
			if n.Op != ir.Name && n.Op != ir.Member {
				return nil
			}
			return slices.Concat(byName[n.Text], byName[original[n.Text]])
		}
		for _, caller := range find(unit, func(n *ir.Node) bool { return len(callees(n)) > 0 }) {
			for _, callee := range callees(caller.node) {
				if !md.sees(unit, callee.unit) {
					continue
				}
				callee.named = true
				isOpen := slices.ContainsFunc(callee.around, func(fn *ir.Node) bool { return open[fn] })
				if isOpen {
					md.suppliers = append(md.suppliers, caller)
				}
				if !followed[caller.node] && (isOpen || md.PackageOf(unit.Path) != md.PackageOf(callee.unit.Path)) {
					followed[caller.node], next = true, append(next, caller)
				}
			}
		}
	}
	return next
}

// sees reports whether a file may use what another declares.
func (md *model) sees(unit, other eval.Unit) bool {
	if md.visible[unit.Path] == nil {
		md.visible[unit.Path] = map[string]bool{md.PackageOf(unit.Path): true}
		for _, imp := range unit.Imports {
			if key, ok := md.Resolve(unit, imp.From); ok {
				md.visible[unit.Path][md.PackageOf(key)] = true
			}
		}
	}
	return unit.Lang == other.Lang && md.visible[unit.Path][md.PackageOf(other.Path)]
}

// mayBeLookedUp reports whether code may come by a site's function without naming it: by a string, or among all that its module has.
func (md *model) mayBeLookedUp(s *site) bool {
	stem := strings.TrimSuffix(path.Base(s.unit.Path), path.Ext(s.unit.Path))
	return slices.ContainsFunc(md.Holding([]string{stem, s.names[0]}), func(unit eval.Unit) bool {
		return md.sees(unit, s.unit) && (len(find(unit, func(n *ir.Node) bool { return n.Op == ir.Str && n.Text == s.names[0] })) > 0 ||
			slices.ContainsFunc(unit.Imports, func(imp ir.Import) bool {
				key, _ := md.Resolve(unit, imp.From)
				return imp.Name == ir.Whole && key == s.unit.Path
			}))
	})
}

// dropUnreached forgets what a function registers that nothing names, if other code of its package registers tools.
// Any other site that the evaluation never came to may hide some.
func (md *model) dropUnreached(sites []*site) {
	for _, s := range sites {
		s.named = s.named || (s.isUnused() && md.mayBeLookedUp(s))
	}
	live, reached := map[string]bool{}, map[*ir.Node]bool{}
	for _, r := range md.found {
		if s := md.sites[r.site]; r.Name != "" && (s == nil || !s.isUnused()) {
			live[r.Package] = true
		}
		reached[r.site] = true
	}
	isDead := func(s *site) bool { return s != nil && s.isUnused() && live[md.PackageOf(s.unit.Path)] }
	md.found = slices.DeleteFunc(md.found, func(r registration) bool { return isDead(md.sites[r.site]) })
	for _, s := range sites {
		if !reached[s.node] && !s.dismissed && !isDead(s) {
			md.partial[md.PackageOf(s.unit.Path)] = true
		}
	}
}

// doubtCallers makes a package partial that may call a wrapper unseen, or builds on a package that is partial.
func (md *model) doubtCallers(tools []contract.Tool) {
	for _, caller := range md.suppliers {
		if md.blind[caller.node] {
			md.partial[md.PackageOf(caller.unit.Path)] = true
		}
	}
	open := maps.Clone(md.partial)
	for file, visible := range md.visible {
		home := md.PackageOf(file)
		for folder := range visible {
			if open[folder] && slices.ContainsFunc(tools, func(tool contract.Tool) bool { return tool.Package == home }) {
				md.partial[home] = true
			}
		}
	}
}
