package scenarios

import (
	"errors"
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract"
	"github.com/meshcheck/meshcheck/mesh/extract/layout"
	"github.com/meshcheck/meshcheck/mesh/extract/manifests"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// The words that judge a plugin rather than the platform.

const wrongExit = "the exit code is "

func (s step) exits() error {
	want, err := strconv.Atoi(s.args[0])
	if err != nil {
		return fmt.Errorf("%q is no exit code", s.args[0])
	}
	code := 0
	if err := s.ts.Exec(s.args[1], s.args[2:]...); err != nil {
		exit, exited := errors.AsType[*exec.ExitError](err)
		if !exited {
			return err
		}
		code = exit.ExitCode()
	}
	if code != want {
		return fmt.Errorf("%s%d, not %d", wrongExit, code, want)
	}
	return nil
}

// called takes a group for any of its commands. A ! looks once, since a call that is made stays made.
func (s step) called() error {
	name := strings.Join(s.args, " ")
	if len(s.args) == 2 && contract.IsMethod(s.args[0]) {
		name = routeKey(s.args[0], s.args[1])
	} else if s.CLI != "" {
		return errors.New("the real CLI keeps no record of its commands; ask for a route, or put [!cli] before this line")
	}
	check := func() error {
		switch made := slices.ContainsFunc(s.reached(), func(call string) bool { return strings.HasPrefix(call+" ", name+" ") }); {
		case made && s.negated:
			return hopeless{fmt.Errorf("`%s` was called", strings.Join(s.args, " "))}
		case !made && !s.negated:
			return fmt.Errorf("`%s` was not called", strings.Join(s.args, " "))
		}
		return nil
	}
	return s.eventually(check)
}

func (s step) manifests() error {
	folder, top := s.ts.MkAbs(s.args[0]), s.ts.Getenv("REPO")
	inside, err := filepath.Rel(top, folder)
	if err != nil || !filepath.IsLocal(inside) {
		top, inside = folder, "."
	}
	tree, err := source.Open(s.ctx, source.Spec{Dir: top})
	if err != nil {
		return err
	}
	defer tree.Close()
	var faults []string
	files, repo, check := map[string][]string{}, layout.New(tree), manifests.Check
	if s.Integration == "codex" {
		check = manifests.CheckForCodex
	}
	for _, file := range tree.Files() {
		isOwn := inside == "." || strings.HasPrefix(file, inside+"/")
		if !manifests.Reads(file) || (!isOwn && path.Base(file) != "marketplace.json") || !extract.MayHoldFacts(strings.TrimPrefix(file, inside)) {
			continue
		}
		text, err := tree.Read(file)
		if err != nil {
			return err
		}
		for _, defect := range check(repo, file, text) {
			if defect.Rule == fact.InvalidManifest && !defect.Warning && (isOwn || manifests.Concerns(file, text, defect, inside)) {
				fault := strings.TrimSuffix(defect.Fault+"; "+defect.Advice, "; ")
				faults, files[fault] = append(faults, fault), append(files[fault], strings.TrimPrefix(defect.Place.File, inside+"/"))
			}
		}
	}
	if len(faults) == 0 {
		return nil
	}
	faults = report.Distinct(faults)
	for i, fault := range faults {
		faults[i] = strings.Join(report.Distinct(files[fault]), " and ") + ": " + fault
	}
	return errors.New(strings.Join(faults, "; "))
}
