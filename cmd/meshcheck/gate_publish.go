package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/meshcheck/meshcheck/mesh/actions"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/gate"
	"github.com/meshcheck/meshcheck/mesh/github"
	"github.com/meshcheck/meshcheck/mesh/report"
)

// Code scanning keeps so many of a run's results. With messages of this size, they stay below its 10 MB once gzipped.
const (
	maxSARIFResults = 5000
	maxSARIFMessage = 1000
)

// publish gives the result to each place that GitHub shows it in. Only the comment may fail without failing the job.
func (o *gateOptions) publish(ctx context.Context, cmd *cobra.Command, event *actions.Event, result *gate.Result) error {
	markdown := gateMarkdown(result)
	_, logErr := actions.Log{To: cmd.OutOrStdout()}.Write(gateText(result))
	annotations := gateAnnotations(result)
	if err := o.comment(ctx, event, result, markdown); err != nil {
		said := "no comment was written, so see the job's summary: " + oneLine(github.Explain(err).Error())
		annotations = append(annotations, actions.Annotation{Level: "notice", Title: "meshcheck", Message: said})
	}
	return errors.Join(logErr, actions.Annotate(cmd.OutOrStdout(), annotations),
		actions.Summarize(cutMarkdown(markdown, actions.SummaryRoom(), "the JSON report")), o.setOutputs(result))
}

func (o *gateOptions) comment(ctx context.Context, event *actions.Event, result *gate.Result, markdown string) error {
	settings := github.FromEnv()
	isReadOnly := event.IsFork && event.Name == actions.PullRequest
	isQuiet, lacksToken := result.Gate.Status == gate.Pass && !result.Gate.HasNews, settings.API == "" || settings.Token == ""
	if o.noComment || !event.IsPull() || isReadOnly || (isQuiet && lacksToken) {
		return nil
	}
	if lacksToken {
		return errors.New("it needs GITHUB_API_URL and GITHUB_TOKEN")
	}
	client, err := github.New(settings)
	if err != nil {
		return err
	}
	marker := "<!-- meshcheck:gate -->"
	if o.config != "" { // a repo may be in two meshes
		marker = "<!-- meshcheck:gate " + digestOf(o.config) + " -->"
	}
	owner, name, _ := strings.Cut(event.Repo, "/")
	return client.Keep(ctx, github.Comment{
		Repo: github.Repo{Owner: owner, Name: name}, Number: event.Number, Marker: marker,
		Text:       cutMarkdown(markdown, github.MaxBody-len(marker)-1, "the job's summary"),
		OnlyUpdate: isQuiet,
	})
}

func (o *gateOptions) setOutputs(result *gate.Result) error {
	file, err := writeGateReport(result)
	errs := []error{err}
	sarif := ""
	if o.sarif != "" {
		sarif, err = writeGateSARIF(o.sarif, result)
		errs = append(errs, err)
	}
	for _, output := range [][2]string{
		{"result", string(result.Gate.Status)}, {"errors", strconv.Itoa(result.Count(report.Error))}, {"warnings", strconv.Itoa(result.Count(report.Warning))},
		{"report", file}, {"sarif", sarif},
	} {
		errs = append(errs, actions.SetOutput(output[0], output[1]))
	}
	return errors.Join(errs...)
}

func writeGateReport(result *gate.Result) (string, error) {
	file, err := os.CreateTemp(os.Getenv("RUNNER_TEMP"), "meshcheck-gate-*.json")
	if err != nil {
		return "", err
	}
	return file.Name(), errors.Join(writeJSON(file, result), file.Close())
}

// ownPlace returns a finding's path from the top of this repo, or "" if it is not in one of its files.
func ownPlace(result *gate.Result, finding report.Finding) string {
	if folder, isOwn := result.Gate.Own[finding.Repo]; isOwn && !strings.HasPrefix(finding.File, "(") {
		return path.Join(folder, finding.File)
	}
	return ""
}

func placedMessage(finding report.Finding) string {
	return finding.Repo + " " + fact.Place{File: finding.File, Line: finding.Line}.String() + ": " + finding.Message
}

// writeGateSARIF puts every finding in a file of this repo, since code scanning knows no other.
func writeGateSARIF(name string, result *gate.Result) (string, error) {
	r := *result.Report
	r.Findings = nil
	for _, cause := range causes(result.Findings) {
		for _, finding := range cause.Places {
			file := ownPlace(result, finding)
			if file == "" {
				finding.Message, finding.Line = placedMessage(finding), 1
			}
			if len(finding.Message) > maxSARIFMessage {
				finding.Message = strings.ToValidUTF8(finding.Message[:maxSARIFMessage], "") + "…"
			}
			finding.Repo, finding.File = "%SRCROOT%", cmp.Or(file, result.Gate.Anchor)
			r.Findings = append(r.Findings, finding)
		}
	}
	r.Findings = r.Findings[:min(len(r.Findings), maxSARIFResults)]
	var out bytes.Buffer
	if filepath.IsLocal(name) {
		_ = os.Remove(name) // the change may have put a link there
	}
	name, err := filepath.Abs(name)
	if err = cmp.Or(err, writeSARIF(&out, &r), os.MkdirAll(filepath.Dir(name), 0o755)); err == nil {
		err = os.WriteFile(name, out.Bytes(), 0o644)
	}
	if err != nil {
		return "", fmt.Errorf("--sarif: %w", err)
	}
	return name, nil
}

// gateAnnotations lists the first place of each cause before any second one, as the runner keeps only a few.
func gateAnnotations(result *gate.Result) (all []actions.Annotation) {
	add := func(level, message string) {
		all = append(all, actions.Annotation{Level: level, Title: "meshcheck", Message: oneLine(message)})
	}
	if result.Gate.Advice != "" {
		add("error", result.Gate.Advice)
	}
	if result.Withheld.Errors > 0 {
		add("error", "this change breaks a private repo; run meshcheck beside its checkout to see where")
	}
	var rest []actions.Annotation
	for _, cause := range causes(result.Findings) {
		for i, finding := range cause.Places {
			a := actions.Annotation{Level: string(finding.Severity), File: ownPlace(result, finding), Line: finding.Line, Title: "meshcheck: " + finding.Rule, Message: oneLine(finding.Message)}
			if a.File == "" {
				a.Message = oneLine(placedMessage(finding))
			}
			if i == 0 {
				all = append(all, a)
			} else {
				rest = append(rest, a)
			}
		}
	}
	for _, scenario := range result.Ended(report.Fail) {
		add("error", "the scenario "+scenario.ID()+" fails: "+scenario.Reason)
	}
	for _, gap := range result.Gaps {
		add("error", "not checked: "+gap)
	}
	for _, deferred := range result.Gate.Deferred {
		add("notice", "deferred to the merge queue or the push: "+deferred)
	}
	return append(all, rest...)
}
