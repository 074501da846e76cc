package apply_test

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/meshcheck/meshcheck/mesh/apply"
	"github.com/meshcheck/meshcheck/mesh/propose"
)

// everyKind has one file for each way that bytes and modes can be lost.
var everyKind = []propose.File{
	{Path: "run.sh", Before: []byte("a\n"), After: []byte("b\n")},
	{Path: "crlf.txt", Before: []byte("a\r\nb"), After: []byte("a\r\nc \r\nb")},
	{Path: "utf16.txt", Before: []byte("\xff\xfea\x00\n\x00"), After: []byte("\xff\xfeb\x00\n\x00")},
	{Path: "latin1.txt", Before: []byte("\xe9\n"), After: []byte("\xe9\n\xe8\n")},
	{Path: "emptied", Before: []byte("a\n"), After: []byte{}},
	{Path: "gone", Before: []byte("a\n")},
	{Path: "new dir/né*.sh", After: []byte("a\n"), Executable: true},
}

func everyKindCheckout(t *testing.T) string {
	dir := checkout(t, everyKind...)
	must(0, os.Chmod(filepath.Join(dir, "run.sh"), 0o700))
	commit(dir)
	return dir
}

func checkEveryKind(t *testing.T, dir string) {
	t.Helper()
	for _, file := range everyKind {
		if file.After != nil && git(dir, "cat-file", "blob", branch+":"+file.Path) != strings.TrimSuffix(string(file.After), "\n") {
			t.Errorf("%s is not %q", file.Path, file.After)
		}
	}
	want := " delete mode 100644 gone\n create mode 100755 new dir/né*.sh"
	if got := git(dir, "-c", "core.quotePath=false", "diff", "--summary", "--no-renames", "main", branch); got != want {
		t.Errorf("the commit does:\n%s\nwant:\n%s", got, want)
	}
}

func commitLocally(t *testing.T, dir string, p *propose.Proposal) *apply.Result {
	c := must(stage(dir, p))
	apply.Commit(t.Context(), []*apply.Change{c}, nil)
	return c.Result
}

func TestCommitTouchesNothingElse(t *testing.T) {
	dir := everyKindCheckout(t)
	write(dir, "run.sh", "staged\n")
	git(dir, "add", "run.sh")
	write(dir, "crlf.txt", "not staged\n")
	for _, hook := range []string{"reference-transaction", "post-index-change"} {
		write(dir, ".git/hooks/"+hook, "#!/bin/sh\ntouch hooked\n")
		must(0, os.Chmod(filepath.Join(dir, ".git/hooks", hook), 0o700))
	}
	git(dir, "config", "core.autocrlf", "true")
	git(dir, "config", "core.splitIndex", "true")
	before, p := snapshot(dir), proposal(dir, everyKind...)
	first := commitLocally(t, dir, p)
	checkEveryKind(t, dir)
	after := snapshot(dir)
	if again := commitLocally(t, dir, p); first.Status != apply.Committed || again.Status != apply.AlreadyThere || again.Commit != first.Commit || !maps.Equal(after, snapshot(dir)) {
		t.Errorf("%+v, and then %+v", first, again)
	}
	for name, content := range after {
		if before[name] != content && !strings.HasPrefix(name, ".git/objects/") && !strings.HasSuffix(name, branch) {
			t.Errorf("%s was written", name)
		}
	}
}

func TestCommitInAFolderOfARepo(t *testing.T) {
	dir := checkout(t, propose.File{Path: "sdk/README.md", Before: addRegion.Before})
	commitLocally(t, filepath.Join(dir, "sdk"), proposal(dir, addRegion))
	if got := git(dir, "diff", "--name-only", "main", branch); got != "sdk/README.md" {
		t.Errorf("it changed %q", got)
	}
}

func TestCommitRefuses(t *testing.T) {
	for name, c := range map[string]struct {
		step []string
		want string
	}{
		"a moved base":       {[]string{"commit", "--allow-empty", "--message=more"}, "has moved"},
		"a taken name":       {[]string{"branch", branch}, "in the way"},
		"a name above it":    {[]string{"branch", "meshcheck"}, "in the way"},
		"another case of it": {[]string{"branch", strings.ToUpper(branch)}, "in the way"},
	} {
		sound, dir := checkout(t), checkout(t)
		changes := []*apply.Change{must(stage(sound, proposal(sound, addRegion))), must(stage(dir, proposal(dir, addRegion)))}
		git(dir, c.step...)
		before := snapshot(sound)
		apply.Commit(t.Context(), changes, nil)
		if got := changes[1].Result; got.Status != apply.Refused || !strings.Contains(got.Reason, c.want) || !maps.Equal(before, snapshot(sound)) {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestStageRefuses(t *testing.T) {
	dir := checkout(t)
	must(0, os.Symlink(".git", filepath.Join(dir, "link")))
	git(dir, "add", "link")
	git(dir, "update-index", "--add", "--cacheinfo", "160000,"+git(dir, "rev-parse", "HEAD")+",module")
	git(dir, "commit", "--quiet", "--message=pointers")
	before := snapshot(dir)
	var bad []*propose.Proposal
	for _, paths := range []string{
		"../out", "a/../../out", "/out", ".git/config", ".GIT/hooks/x", "a/.Git/x", "git~1/x", `a\..\x`,
		"link", "link/config", "LINK/config", "module", "module/x", "Module/x", "README.md/x", "readme.md", "a a/b", "a/b a", "a A",
	} {
		var files []propose.File
		for path := range strings.FieldsSeq(paths) {
			files = append(files, propose.File{Path: path, After: []byte("x\n")})
		}
		bad = append(bad, proposal(dir, files...))
	}
	bad = append(bad, proposal(dir, propose.File{Path: "link", Before: []byte(".git"), After: []byte("..")}))
	for _, edit := range []func(*propose.Proposal){
		func(p *propose.Proposal) { p.Base = "main" },
		func(p *propose.Proposal) { p.Base = strings.Repeat("1", 40) },
		func(p *propose.Proposal) { p.Branch = "../tags/v1" },
		func(p *propose.Proposal) { p.Branch = "-f" },
		func(p *propose.Proposal) { p.Message = "" },
		func(p *propose.Proposal) { p.Patch = "no patch" },
		func(p *propose.Proposal) { p.Patch = strings.Replace(p.Patch, "- name", "- other", 1) },
	} {
		bad = append(bad, proposal(dir, addRegion))
		edit(bad[len(bad)-1])
	}
	for _, p := range bad {
		if _, err := stage(dir, p); !errors.As(err, new(apply.Refusal)) {
			t.Errorf("%+v: %v", p, err)
		}
	}
	if must(stage(dir, proposal(dir, addRegion))); !maps.Equal(before, snapshot(dir)) {
		t.Error("staging wrote to the repo")
	}
}
