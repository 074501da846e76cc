package githubtest

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	gh "github.com/google/go-github/v62/github"
)

func (s *Server) handleGit() {
	handle := func(method, path string, handler func(*Call) (any, error)) {
		s.Handle(method, "/git"+path, func(c *Call) (any, error) {
			if packs, _ := os.ReadDir(filepath.Join(c.Repo.Git.Dir, "objects", "pack")); len(packs) == 0 && c.Repo.resolve(c.Context(), "HEAD") == "" {
				return nil, Errorf(http.StatusConflict, "Git Repository is empty.")
			}
			return handler(c)
		})
	}
	handle("GET", "/ref/{ref...}", func(c *Call) (any, error) { return c.reference("refs/" + c.PathValue("ref")) })
	handle("POST", "/refs", createRef)
	handle("PATCH", "/refs/{ref...}", updateRef)
	handle("GET", "/blobs/{sha}", getBlob)
	handle("POST", "/blobs", createBlob)
	handle("POST", "/trees", createTree)
	handle("GET", "/commits/{sha}", func(c *Call) (any, error) { return c.commit(c.PathValue("sha")) })
	handle("POST", "/commits", createCommit)
	s.Handle("GET", "/compare/{range...}", compare)
}

// resolve returns the commit that a name stands for, or "".
func (r *Repo) resolve(ctx context.Context, name string) string {
	id, _ := r.Git.Line(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
	return id
}

func (r *Repo) holds(ctx context.Context, tip, commit string) bool {
	_, err := r.Git.Run(ctx, "merge-base", "--is-ancestor", "--end-of-options", commit, tip)
	return err == nil
}

func (c *Call) reference(name string) (*gh.Reference, error) {
	id, err := c.Repo.Git.Line(c.Context(), "show-ref", "--verify", "--hash", name)
	if err != nil {
		return nil, errNotFound
	}
	return &gh.Reference{Ref: &name, Object: &gh.GitObject{Type: new("commit"), SHA: &id}}, nil
}

func createRef(c *Call) (any, error) {
	var in struct{ Ref, SHA string }
	if err := c.Decode(&in); err != nil {
		return nil, err
	}
	if !strings.HasPrefix(in.Ref, "refs/") || strings.Count(in.Ref, "/") < 2 {
		return nil, errors.New("Reference name must start with refs/ and have at least two slashes")
	}
	if _, err := c.reference(in.Ref); err == nil {
		return nil, errors.New("Reference already exists")
	}
	return c.setRef(in.Ref, in.SHA, "")
}

func updateRef(c *Call) (any, error) {
	var in struct {
		SHA   string
		Force bool
	}
	if err := c.Decode(&in); err != nil {
		return nil, err
	}
	old, err := c.reference("refs/" + c.PathValue("ref"))
	if err != nil {
		return nil, errors.New("Reference does not exist")
	}
	if !in.Force && !c.Repo.holds(c.Context(), in.SHA, *old.Object.SHA) {
		return nil, errors.New("Update is not a fast forward")
	}
	return c.setRef(*old.Ref, in.SHA, *old.Object.SHA)
}

func (c *Call) setRef(name, id, old string) (any, error) {
	if _, err := c.Repo.Git.Run(c.Context(), "update-ref", "--", name, id, old); err != nil {
		return nil, fmt.Errorf("Reference update failed: %w", err)
	}
	return c.reference(name)
}

func getBlob(c *Call) (any, error) {
	content, err := c.Repo.Git.Run(c.Context(), "cat-file", "blob", "--", c.PathValue("sha"))
	if err != nil {
		return nil, errNotFound
	}
	var lines strings.Builder
	for line := range slices.Chunk([]byte(content), 45) {
		lines.WriteString(base64.StdEncoding.EncodeToString(line) + "\n")
	}
	return &gh.Blob{SHA: new(c.PathValue("sha")), Encoding: new("base64"), Content: new(lines.String()), Size: new(len(content))}, nil
}

func createBlob(c *Call) (any, error) {
	var in gh.Blob
	err := c.Decode(&in)
	if err != nil || in.Content == nil {
		return nil, cmp.Or(err, errors.New("content wasn't supplied"))
	}
	content := []byte(*in.Content)
	if in.GetEncoding() == "base64" {
		if content, err = base64.StdEncoding.DecodeString(*in.Content); err != nil {
			return nil, err
		}
	}
	id, err := c.storeBlob(string(content))
	return &gh.Blob{SHA: &id}, err
}

func (c *Call) storeBlob(content string) (string, error) {
	return c.Repo.Git.Fed(content).Line(c.Context(), "hash-object", "-w", "--stdin")
}

// createTree starts from nothing unless it is given a base, and deletes an entry that has neither content nor an id.
func createTree(c *Call) (any, error) {
	var in struct {
		Base string `json:"base_tree"`
		Tree []*gh.TreeEntry
	}
	if err := c.Decode(&in); err != nil {
		return nil, err
	}
	var entries strings.Builder
	for _, entry := range in.Tree {
		line, err := c.indexLine(entry)
		if err != nil {
			return nil, err
		}
		entries.WriteString(line + "\x00")
	}
	git, index := c.Repo.Git.Fed(entries.String()), filepath.Join(c.Repo.Git.Dir, "index")
	defer os.Remove(index)
	if in.Base != "" {
		if _, err := git.Run(c.Context(), "read-tree", "--", in.Base); err != nil {
			return nil, errors.New("base_tree is not a valid tree oid")
		}
	}
	if _, err := git.Run(c.Context(), "update-index", "-z", "--index-info"); err != nil {
		return nil, err
	}
	id, err := git.Line(c.Context(), "write-tree")
	return &gh.Tree{SHA: &id}, err
}

func (c *Call) indexLine(entry *gh.TreeEntry) (line string, err error) {
	mode, id := entry.GetMode(), entry.GetSHA()
	switch {
	case !slices.Contains([]string{"100644", "100755", "120000", "160000"}, mode):
		err = errors.New("Must supply a valid tree.mode")
	case slices.ContainsFunc(strings.Split(entry.GetPath(), "/"), func(part string) bool { return strings.Trim(part, ".") == "" || strings.EqualFold(part, ".git") }):
		err = errors.New("tree.path contains a malformed path component")
	case c.Token == NoWorkflowToken && strings.HasPrefix(entry.GetPath(), ".github/workflows/"):
		err = errNoPermission
	case entry.Content != nil && entry.SHA != nil:
		err = errors.New("Must supply either tree.sha or tree.content")
	case entry.Content != nil:
		id, err = c.storeBlob(*entry.Content)
	case entry.SHA == nil:
		mode, id = "0", strings.Repeat("0", 40)
	}
	return mode + " " + id + "\t" + entry.GetPath(), err
}

func (c *Call) commit(id string) (*gh.Commit, error) {
	out, err := c.Repo.Git.Run(c.Context(), "show", "--no-patch", "--format=%H %T %P%n%B", "--end-of-options", id+"^{commit}")
	if err != nil {
		return nil, errNotFound
	}
	head, message, _ := strings.Cut(out, "\n")
	ids := strings.Fields(head)
	commit := &gh.Commit{SHA: &ids[0], Tree: &gh.Tree{SHA: &ids[1]}, Message: new(strings.TrimSpace(message))}
	for _, parent := range ids[2:] {
		commit.Parents = append(commit.Parents, &gh.Commit{SHA: &parent})
	}
	return commit, nil
}

func createCommit(c *Call) (any, error) {
	var in struct {
		Message, Tree                string
		Parents                      []string
		Author, Committer, Signature any
	}
	if err := c.Decode(&in); err != nil || in.Message == "" {
		return nil, cmp.Or(err, errors.New("message wasn't supplied"))
	}
	args := []string{"commit-tree"}
	for _, parent := range in.Parents {
		args = append(args, "-p", parent)
	}
	id, err := c.Repo.Git.Fed(in.Message).Line(c.Context(), append(args, "--", in.Tree)...)
	if err != nil {
		return nil, fmt.Errorf("Tree or parent SHA does not exist: %w", err)
	}
	commit, err := c.commit(id)
	if err == nil {
		commit.Verification = &gh.SignatureVerification{Verified: new(in.Author == nil && in.Committer == nil && in.Signature == nil)}
	}
	return commit, err
}

// compare gives the status alone.
func compare(c *Call) (any, error) {
	from, to, _ := strings.Cut(c.PathValue("range"), "...")
	base, head := c.Repo.resolve(c.Context(), from), c.Repo.resolve(c.Context(), to)
	status := "diverged"
	switch {
	case base == "" || head == "":
		return nil, errNotFound
	case base == head:
		status = "identical"
	case c.Repo.holds(c.Context(), head, base):
		status = "ahead"
	case c.Repo.holds(c.Context(), base, head):
		status = "behind"
	}
	return &gh.CommitsComparison{Status: &status}, nil
}
