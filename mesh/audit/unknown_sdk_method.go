package audit

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// UnknownSDKMethod is a call of a method that its class or package lacks.
const UnknownSDKMethod = "unknown-sdk-method"

func init() {
	register(Rule{
		Name: UnknownSDKMethod, Consequence: Loud, check: unknownSDKMethod, unknown: contract.MethodKind,
		Summary: "A method that its SDK does not have.",
	})
}

func unknownSDKMethod(ref *usage.Ref, _ *contract.Contract) *Verdict {
	missing, ok := ref.Detail.(usage.MissingMethod)
	if !ok {
		return nil
	}
	on, name := missing.On, ref.ID.Name
	var members, offered, elsewhere []string
	for _, m := range missing.SDKs.Members(on) {
		if members = append(members, m.Name); !m.Deprecated && (!m.Hidden || (m.Form == contract.Property && m.Type != "")) {
			offered = append(offered, m.Name)
		}
	}
	// destroySandbox is near to Sandbox.destroy.
	for _, holder := range missing.SDKs.Holders {
		for _, m := range missing.SDKs.Members(holder) {
			isMeant := m.Name == name || (m.Type != "" && len(m.Name) < len(name) && contract.Fold(m.Name+" "+m.Type) == contract.Fold(name))
			title := quoted(cmp.Or(m.Type, path.Base(m.ImportName())) + "." + m.Name)
			if isMeant && m.Language() == on.Language() && m.Owner == on.Owner && !m.Hidden && !slices.Contains(elsewhere, title) {
				elsewhere = append(elsewhere, title)
			}
		}
	}
	slices.Sort(offered)
	verdict := &Verdict{
		Rule:  UnknownSDKMethod,
		Fault: quoted(ref.Written) + " does not exist: " + quoted(cmp.Or(strings.TrimRight(on.Holds(), "'"), on.ImportName())) + " (" + on.Owner + when(" %s", on.Place.String()) + ") has no " + name,
		Bare:  quoted(ref.Written) + " does not exist in " + on.Owner,
		Advice: cmp.Or(sentences(when("did you mean %s?", contract.Closest(name, members)), when("there is %s", List(elsewhere))),
			when("it has %s", List(slices.Compact(offered)))),
	}
	if required := missing.Required; required != nil {
		verdict.Warning = true
		verdict.Add(" (" + required.File + " asks for " + required.Release + ", which may have it)")
	}
	return verdict
}
