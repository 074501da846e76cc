package change

import "github.com/meshcheck/meshcheck/mesh/contract"

// DoubtsOfCLI names what is no longer found, but is not Removed because a declaration around it is incomplete.
func DoubtsOfCLI(before, after *contract.CLI) []string {
	var names []string
	for _, old := range before.Commands() {
		now := after.Command(old.Path)
		if now == nil {
			if group := after.Command(old.ParentPath()); group != nil && (group.Lacks(contract.MoreCommands) || before.Parent(old).Lacks(contract.MoreCommands)) {
				names = append(names, old.Path)
			}
			continue
		}
		for _, flag := range old.Flags {
			if kept, _ := after.Lookup(now, flag.Name); kept == nil && (before.MayHaveMoreFlags(old) || after.MayHaveMoreFlags(now)) {
				names = append(names, flag.Name+" on "+after.Title(now))
			}
		}
	}
	return names
}

// DoubtsOfAPI is DoubtsOfCLI for endpoints.
func DoubtsOfAPI(before, after *contract.API) []string {
	var names []string
	for _, old := range before.Endpoints {
		if !old.Internal && after.Find(old.Key()) == nil && (before.MayHaveMore(old.Path) || after.MayHaveMore(old.Path)) {
			names = append(names, old.String())
		}
	}
	return names
}
