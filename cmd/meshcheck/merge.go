package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/source"
)

func newMergeCommand(o *options) *cobra.Command {
	var evidence string
	cmd := &cobra.Command{
		Use:   "merge REPORT...",
		Short: "Join the JSON reports of parallel jobs into what a single run gives",
		Long: `merge joins the JSON reports of "audit REPO", "leaks REPO", "conform --integration NAME"
or "release --part NAME". A REPORT may be a folder of them. It refuses a set that lacks a part.`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, files []string) error {
			if err := o.validate(reportFormats...); err != nil {
				return err
			}
			parts, err := readParts(files)
			if err != nil {
				return err
			}
			if o.audience == "public" && slices.ContainsFunc(parts, isPrivatePart) {
				return errors.New("these parts were made for a private audience; run each job with --audience public")
			}
			r, err := mergeParts(parts, map[bool]string{true: o.failOn}[cmd.Flags().Changed("fail-on")])
			if _, isMissing := errors.AsType[report.MissingError](err); isMissing {
				return incomplete{err}
			} else if err != nil {
				return err
			}
			if r.Release != nil {
				return o.concludeRelease(cmd, r, evidence)
			} else if cmd.Flags().Changed("out") {
				return errors.New("--out takes the evidence of a release, and these are no parts of one")
			}
			return o.conclude(cmd, r, nil)
		},
	}
	registerEvidence(cmd, &evidence)
	return cmd
}

func readParts(given []string) (parts []*report.Report, err error) {
	for _, path := range given {
		files, _ := filepath.Glob(filepath.Join(globQuoter.Replace(path), "*.json")) // the pattern is sound
		if len(files) == 0 {
			files = []string{path}
		}
		for _, file := range files {
			part, err := readPart(file)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", file, err)
			}
			parts = append(parts, part)
		}
	}
	return parts, nil
}

var globQuoter = strings.NewReplacer(`\`, `\\`, "[", `\[`, "*", `\*`, "?", `\?`)

func readPart(file string) (*report.Report, error) {
	if info, err := os.Stat(file); err == nil && info.IsDir() {
		return nil, errors.New("the folder holds no .json file")
	}
	text, err := source.ReadFile(file, source.MaxRecordSize)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	r := report.New()
	switch r.Version = 0; {
	case json.Unmarshal(source.Decode(text), r) != nil || r.Version == 0:
		return nil, errors.New("it is no JSON report, or not all of one; the job that wrote it may have been cut short, or lacked --format json")
	case r.Version != report.Version:
		return nil, fmt.Errorf("it is a report of version %d, and this meshcheck reads %d", r.Version, report.Version)
	case r.Part == nil || r.Part.Check == "" || len(r.Part.Of) == 0:
		return nil, errors.New("it is no part: those come from audit REPO, leaks REPO, conform --integration NAME and release --part NAME")
	case !r.IsJudged():
		return nil, errors.New("a scenario, a finding or a cell in it has no result that meshcheck writes")
	}
	return r, nil
}

func isPrivatePart(r *report.Report) bool { return r.Part.Inputs["the audience"] != digestOf("true") }

// mergeParts judges a release by failOn or, with "", as its parts did.
func mergeParts(parts []*report.Report, failOn string) (*report.Report, error) {
	release, byCheck := parts[0].Release, map[string][]*report.Report{}
	for _, part := range parts {
		if (release == nil) != (part.Release == nil) || (release != nil && !reflect.DeepEqual(withoutBreaks(*release), withoutBreaks(*part.Release))) {
			return nil, errors.New("the parts are not of one release; give each job the same --lock and flags")
		}
		byCheck[part.Part.Check] = append(byCheck[part.Part.Check], part)
	}
	if err := report.Agree(parts); err != nil {
		return nil, err
	}
	checks := slices.Sorted(maps.Keys(byCheck))
	if release != nil {
		checks = nil
		for _, check := range release.Checks {
			checks = append(checks, check.Name)
		}
	}
	wholes := map[string]*report.Report{}
	for _, check := range checks {
		if len(byCheck[check]) == 0 {
			return nil, report.MissingError{Names: []string{check}}
		}
		whole, err := report.Merge(byCheck[check])
		if err != nil {
			return nil, err
		}
		if wholes[check] = whole; check == report.SurfacesCheck {
			release = byCheck[check][0].Release
		}
	}
	if release != nil {
		release.FailOn = cmp.Or(failOn, release.FailOn)
		return joinRelease(*release, wholes), nil
	}
	r := wholes[checks[0]]
	for _, check := range checks[1:] {
		if check == report.LeaksCheck { // its coverage counts files, where an audit's counts uses
			wholes[check].Coverage = nil
		}
		r.Add(wholes[check])
	}
	return r, nil
}

func withoutBreaks(release report.Release) report.Release {
	release.Breaks = nil
	return release
}
