package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/source"
)

const workflowFile = ".github/workflows/meshcheck.yml"

// gateWorkflow lists edited because the description names a pull request's pairs.
const gateWorkflow = `name: meshcheck
on:
  pull_request: {types: [opened, synchronize, reopened, edited]}
  merge_group:
  push: {branches: [%s]}
permissions: {contents: read, pull-requests: write}
jobs:
  meshcheck:
    runs-on: ubuntu-latest
    steps:
      - {uses: actions/checkout@v5, with: {persist-credentials: false}}
      - uses: %s/.github/actions/meshcheck@%s
        with: {siblings-token: "${{ secrets.MESHCHECK_TOKEN }}"%s}
`

// unknownOwner is no name that an organisation can have.
const unknownOwner = "YOUR_ORG"

// initGitHub writes the gate's workflow, and a config if there is none. action is where meshcheck's source lies.
func initGitHub(ctx context.Context, out io.Writer, workDir, configFile, action string) error {
	git := source.Git{Dir: workDir}
	top, err := git.Line(ctx, "rev-parse", "--show-toplevel")
	if err != nil {
		return errors.New("--github writes a workflow into a git repo; run it in the one that the gate is to guard")
	}
	for _, name := range []string{workflowFile, strings.TrimSuffix(workflowFile, "yml") + "yaml"} {
		if _, err := os.Lstat(filepath.Join(top, name)); err == nil {
			return fmt.Errorf("%s already exists; edit it, or delete it and run `meshcheck init --github` again", name)
		}
	}
	repo, ref, err := actionSource(action, originOf(ctx, top))
	if err != nil {
		return err
	}
	cfg, err := config.Load(workDir, configFile)
	if configFile == "" && (errors.Is(err, config.ErrNotFound) || (err == nil && cfg.FromRepoMap)) {
		if err = initConfig(out, workDir, func(dir string) string { return originOf(ctx, dir) }); err == nil {
			cfg, err = config.Load(workDir, "")
		}
	}
	if err != nil {
		return err
	}
	notes, input := runnerNotes(cfg, workDir), ""
	if inside, _ := filepath.Rel(top, cfg.File); !filepath.IsLocal(inside) {
		notes = append(notes, "The config lies outside this repo, where a runner does not see it: copy it to the repo's top, and mend its paths.")
	} else if inside != config.FileName {
		input = ", config: " + workflowString(filepath.ToSlash(inside))
	}
	if action == "" {
		notes = append(notes, fmt.Sprintf("meshcheck is not published, so the workflow takes it from %s@%s: push its source there, or edit that line.", repo, ref))
	}
	if err := createFile(filepath.Join(top, workflowFile), fmt.Sprintf(gateWorkflow, defaultBranches(ctx, git), repo, ref, input)); err != nil {
		return fmt.Errorf("cannot write %s: %w", workflowFile, err)
	}
	fmt.Fprintf(out, "Wrote %s.\n", workflowFile)
	printNotes(out, notes)
	return nil
}

// originOf returns the URL of a checkout's origin, with no password in it, or "".
func originOf(ctx context.Context, dir string) string {
	remote, _ := source.Git{Dir: dir}.Line(ctx, "config", "--local", "remote.origin.url")
	if strings.HasPrefix(remote, "ssh://git@") {
		return remote
	} else if !strings.Contains(remote, ":") { // a folder of this machine
		return ""
	}
	return source.Redact(remote)
}

// actionSource defaults to a repo of the user's own owner, since any other name could be a stranger's.
func actionSource(given, origin string) (repo, ref string, err error) {
	valid := regexp.MustCompile(`^\w[\w-]*/[\w.-]+@\w[\w./+-]*$`)
	if given == "" {
		parts := strings.FieldsFunc(origin, func(r rune) bool { return r == '/' || r == ':' })
		if len(parts) > 2 && !strings.HasPrefix(origin, "file:") {
			given = parts[len(parts)-2] + "/meshcheck@main"
		}
		if !valid.MatchString(given) {
			given = unknownOwner + "/meshcheck@main"
		}
	} else if !valid.MatchString(given) {
		return "", "", fmt.Errorf("--action %q: write OWNER/REPO@REF, such as acme/meshcheck@v1.0.0", given)
	}
	repo, ref, _ = strings.Cut(given, "@")
	return repo, ref, nil
}

// defaultBranches are the only ones gated on a push: on any other it would miss the pairs of the branch's pull request.
func defaultBranches(ctx context.Context, git source.Git) string {
	head, _ := git.Line(ctx, "symbolic-ref", "refs/remotes/origin/HEAD")
	branch, known := strings.CutPrefix(head, "refs/remotes/origin/")
	if !known {
		return "main, master"
	}
	return strconv.Quote(strings.NewReplacer("+", `\+`, "!", `\!`).Replace(branch)) // it is read as a pattern
}

// workflowString quotes text for YAML, and keeps GitHub from reading an expression in it.
func workflowString(text string) string {
	return strconv.Quote(strings.ReplaceAll(text, "${{", "${{ '${{' }}"))
}

// runnerNotes say what a runner, which has this repo alone, would lack.
func runnerNotes(cfg *config.Config, workDir string) (notes []string) {
	var unreachable, private []string
	here := cfg.Current(workDir)
	for _, repo := range cfg.Repos {
		switch {
		case len(here) > 0 && repo.Path == here[0].Path:
		case repo.URL == "" && repo.Snapshot+repo.Contract == "":
			unreachable = append(unreachable, repo.Name)
		case repo.URL != "" && repo.Visibility != config.Public:
			private = append(private, repo.Name)
		}
	}
	if len(unreachable) > 0 {
		notes = append(notes, "A runner has only this repo: give a url or a snapshot to "+strings.Join(unreachable, ", ")+".")
	}
	if len(private) > 0 {
		notes = append(notes, "Add the Actions secret MESHCHECK_TOKEN: a token that can read the contents and pull requests of "+strings.Join(private, ", ")+".")
	}
	return notes
}

// createFile fails if the file exists.
func createFile(file, text string) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return errors.Unwrap(err)
	}
	out, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		_, err = out.WriteString(text)
		err = cmp.Or(err, out.Close())
	}
	return errors.Unwrap(err)
}
