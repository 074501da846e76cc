package usage

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

func init() { resolvers = append(resolvers, resolveEnv) }

func resolveEnv(uses fact.Uses, c *contract.Contract) (refs []Ref) {
	if len(uses.Env.Uses) == 0 {
		return nil
	}
	byName, owners := map[string][]*contract.Env{}, map[string][]string{}
	var families []*contract.Env
	for _, env := range contract.All[*contract.Env](&c.Symbols) {
		byName[env.Name] = append(byName[env.Name], env)
		if prefix := contract.EnvPrefix(env.Name); strings.HasSuffix(env.Name, contract.AnyEnding) {
			families = append(families, env)
		} else if !env.Hidden && !slices.Contains(owners[prefix], env.Owner) {
			owners[prefix] = append(owners[prefix], env.Owner)
		}
	}
	for _, use := range uses.Env.Uses {
		ref := Ref{Written: use.Name, Place: use.Place, As: use.As, Trust: use.Trust}
		readers := byName[use.Name]
		if len(readers) == 0 {
			readers = slices.DeleteFunc(slices.Clone(families), func(family *contract.Env) bool {
				return !strings.HasPrefix(use.Name, strings.TrimSuffix(family.Name, contract.AnyEnding))
			})
		}
		for _, env := range readers {
			// What an owner's code does with its own variable is no change of a client's.
			ref.Passing = env.Name != use.Name || (env.Owner == uses.Repo && use.As == fact.Used)
			// A name that could be anyone's is the owner's only in the owner's documents.
			isTied := !env.Hidden || env.Name != use.Name || (use.As == fact.Documented && (env.Owner == uses.Repo || uses.Role == "docs"))
			if isDeclaration := env.Owner == uses.Repo && env.Place.File == use.Place.File && env.Place.Line == use.Place.Line; isTied && !isDeclaration {
				ref.ID, ref.Symbol = contract.IDOf(env), env
				refs = append(refs, ref)
			}
		}
		if len(readers) == 0 {
			refs = append(refs, unknownEnv(ref, use, uses.Repo, owners[contract.EnvPrefix(use.Name)], c))
		}
	}
	return refs
}

// unknownEnv judges a name that nothing declares. owners are the repos whose variables start like it.
func unknownEnv(ref Ref, use fact.EnvUse, repo string, owners []string, c *contract.Contract) Ref {
	ref.ID = contract.ID{Kind: contract.EnvKind, Name: use.Name}
	if slices.Contains(owners, repo) {
		ref.ID.Owner = repo
	} else if len(owners) > 0 {
		ref.ID.Owner = owners[0]
	}
	var declared []string
	for _, env := range contract.All[*contract.Env](&c.Symbols) {
		if !env.Hidden && contract.EnvPrefix(env.Name) == contract.EnvPrefix(use.Name) {
			declared = append(declared, env.Name)
		}
	}
	ref.Detail, ref.Passing = declared, use.Trust != fact.Exact
	// A program or a server that declares no variable may be private, or known by a surface file alone.
	isSilent := func(owner string) bool {
		return !slices.ContainsFunc(c.Of(contract.EnvKind), func(env contract.Symbol) bool {
			return env.Base().Owner == owner && (owner != c.APIOwner || !env.Base().Hidden)
		})
	}
	isForClient := ref.ID.Owner == repo || c.Program(use.ForProgram) != nil || isSlip(use.Name, declared)
	isForMesh := (isForClient || !isSilent(c.APIOwner)) && !slices.ContainsFunc(c.Programs, func(p *contract.Program) bool { return isSilent(p.Owner) })
	switch ref.Verdict = Unverified; {
	case len(owners) == 0 || use.Trust == fact.Disclaimed:
		ref.Verdict = Incidental
	case c.MayRead(use.Name) || mayStandForFlag(use.Name, c):
		ref.Why = "it may be read in a way that cannot be followed"
	case use.Trust != fact.Exact || !isForMesh:
		ref.Why = "no repo of the mesh reads it, but something else may"
	default:
		ref.Verdict = Wrong
	}
	return ref
}

func isSlip(name string, declared []string) bool {
	return slices.ContainsFunc(declared, func(other string) bool { return levenshtein.ComputeDistance(name, other) == 1 })
}

// mayStandForFlag reports whether a library could have derived a variable's name from a flag's.
func mayStandForFlag(name string, c *contract.Contract) bool {
	flag := contract.Dashed(strings.Join(contract.Words(name)[1:], "-"))
	return slices.ContainsFunc(c.Programs, func(program *contract.Program) bool {
		cli := program.CLI
		return cli == nil || cli.Root.Lacks(contract.MoreCommands) || slices.ContainsFunc(cli.Declaring(flag), func(command *contract.Command) bool {
			return len(command.Flag(flag).Env) == 0
		})
	})
}
