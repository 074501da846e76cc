package scenarios

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/audit"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract"
	"github.com/meshcheck/meshcheck/mesh/extract/markdown"
	"github.com/meshcheck/meshcheck/mesh/extract/tooldocs"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/source"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// toolDocs holds a folder's pages against the tools on stdout, as the audit holds them against those that it extracts.
func (s step) toolDocs() error {
	tools, err := parseTools(s.ts.ReadFile("stdout"))
	if err != nil {
		return err
	}
	const owner = "the plugin"
	registered := &contract.Contract{}
	for _, tool := range tools {
		named := contract.Named{Owner: owner, Package: ".", Name: tool.Name}
		registered.Add([]contract.Symbol{&contract.Tool{Named: named, Host: s.Integration, Parameters: slices.Collect(maps.Keys(tool.Parameters.Properties))}})
	}
	said, err := s.readToolDocs(tooldocs.NewCatalog(contract.All[*contract.Tool](&registered.Symbols), nil, owner, nil))
	if err != nil {
		return err
	}
	var faults []string
	switch s.args[0] {
	case "registered":
		for _, ref := range usage.Resolve(fact.Uses{Tools: fact.Tools{Names: said.Names}}, registered, nil) {
			if ref.Verdict == usage.Wrong && !contract.IsSlash(ref.ID.Name) {
				faults = append(faults, fmt.Sprintf("%s names `%s`, which is not registered", ref.Place.File, ref.ID.Name))
			}
		}
	case "documented":
		for _, tool := range tools {
			if !slices.ContainsFunc(said.Names, func(name fact.ToolName) bool { return name.Name == tool.Name }) {
				faults = append(faults, fmt.Sprintf("no page names `%s`", tool.Name))
			}
		}
	case "counted":
		counts := slices.DeleteFunc(said.Counts, func(count fact.Count) bool { return count.Of != fact.CountsTools })
		for _, ref := range usage.Resolve(fact.Uses{Tools: fact.Tools{Counts: counts}}, registered, nil) {
			if verdict := audit.Check(&ref, registered); verdict != nil {
				faults = append(faults, ref.Place.File+": "+verdict.Fault)
			}
		}
	default:
		return fmt.Errorf("%q is none of registered, documented and counted", s.args[0])
	}
	if len(faults) > 0 {
		return errors.New(strings.Join(report.Distinct(faults), "; "))
	}
	return nil
}

func (s step) readToolDocs(catalog *tooldocs.Catalog) (fact.Tools, error) {
	tree, err := source.Open(s.ctx, source.Spec{Dir: s.ts.MkAbs(s.args[1])})
	if err != nil {
		return fact.Tools{}, err
	}
	defer tree.Close()
	var found tooldocs.Findings
	for _, file := range tree.Files() {
		if path.Ext(file) != ".md" || !extract.MayHoldFacts(file) {
			continue
		}
		text, err := tree.Read(file)
		if err != nil {
			return fact.Tools{}, err
		}
		catalog.Read(file, ".", false, markdown.Summarize(text).Passages, &found)
	}
	// The audit clears a suspect that the code spells, but so does a tool that is written and never registered.
	found.Names = append(found.Names, found.Suspects...)
	return found.Tools, nil
}
