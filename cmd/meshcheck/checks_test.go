package main

import (
	"fmt"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/meshcheck/meshcheck/leakguard"
	"github.com/meshcheck/meshcheck/mesh/audit"
)

const checksPage = "../../docs/checks.md"

// generatedFrom ends the part of the page that is written by hand.
const generatedFrom = "<!-- The rest is written from testdata/checks by TestChecksPage. -->\n"

var consequenceTitles = []string{audit.Leaks: "Leaks", audit.Silent: "Silently wrong", audit.Loud: "Fails loudly", audit.Stale: "Stale prose"}

// TestChecksPage runs each rule's fixture, and compares docs/checks.md with what the command printed.
func TestChecksPage(t *testing.T) {
	sections := make([]string, len(audit.Rules()))
	t.Run("rules", func(t *testing.T) {
		for i, rule := range audit.Rules() {
			t.Run(rule.Name, func(t *testing.T) { showRule(t, rule, &sections[i]) })
		}
	})
	old, err := os.ReadFile(checksPage)
	if err != nil || t.Failed() {
		t.Fatal("the page cannot be checked", err)
	}
	intro, _, _ := strings.Cut(string(old), generatedFrom)
	page := intro + generatedFrom
	for i, rule := range audit.Rules() {
		if i == 0 || audit.Rules()[i-1].Consequence != rule.Consequence {
			page += "\n## " + consequenceTitles[rule.Consequence] + "\n"
		}
		page += sections[i]
	}
	if os.Getenv("UPDATE_SCRIPTS") != "" {
		err = os.WriteFile(checksPage, []byte(page), 0o600)
	} else if page != string(old) {
		t.Error("docs/checks.md is out of date; run this test with UPDATE_SCRIPTS=1")
	}
	if err != nil {
		t.Fatal(err)
	}
}

func showRule(t *testing.T, rule audit.Rule, section *string) {
	fixture, err := txtar.ParseFile("../../testdata/checks/" + rule.Name + ".txtar")
	if err != nil {
		t.Fatal(err)
	}
	remark, _, _ := strings.Cut(strings.TrimPrefix(string(fixture.Comment), "# "), "\n")
	params := scriptParams([]string{"../../testdata/checks/" + rule.Name + ".txtar"})
	params.Cmds["exits"] = command(2, func(ts *testscript.TestScript, args []string) {
		exits(ts, args)
		faulty := fixture.Files[len(fixture.Files)-1].Name
		*section = fmt.Sprintf("\n### %s\n\n%s %s\n\n%s\n%s", rule.Name, rule.Summary, remark,
			fenced(strings.TrimPrefix(path.Ext(faulty), "."), leakguard.Mask(ts.ReadFile(ts.Getenv("WORK")+"/"+faulty))),
			fenced("text", findingsOf(rule.Name, ts.ReadFile("stdout"))))
		if findingsOf(rule.Name, ts.ReadFile("stdout")) == "" {
			ts.Fatalf("the output has no finding of this rule")
		}
	})
	testscript.Run(t, params)
}

// findingsOf picks the paragraphs of a text report that show a rule.
func findingsOf(rule, report string) (shown string) {
	for paragraph := range strings.SplitSeq(report, "\n\n") {
		if strings.Contains(paragraph, "["+rule+"]") {
			shown += strings.TrimRight(paragraph, "\n") + "\n"
		}
	}
	return shown
}

func fenced(language, text string) string {
	fence := "```"
	if strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + language + "\n" + strings.TrimRight(text, "\n") + "\n" + fence + "\n"
}
