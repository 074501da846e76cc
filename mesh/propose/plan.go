package propose

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/source"
)

// Version is the format of plans that this release writes.
const Version = 1

// ErrEdited means that a plan is not what its digest was taken of.
var ErrEdited = errors.New("the plan was edited after it was made; run `meshcheck propose` again")

// Plan is what is to be written to each repo.
type Plan struct {
	// Repos are in merge order, one for each checkout.
	Repos []Proposal
	// AlreadyPresent names the repos that need no edit because they have it all.
	AlreadyPresent []string
}

// Proposal is one repo's part of a plan. Without a Patch there is nothing to write.
type Proposal struct {
	Repo string `json:"repo"`
	// Private says that all else is kept out of the stored plan, which has only its checksum, Sealed.
	Private bool   `json:"private,omitempty"`
	Sealed  string `json:"sealed,omitempty"`
	// Unpublished says that it draws on a private repo's declarations, so a public audience is not shown it before it is approved.
	Unpublished bool `json:"unpublished,omitempty"`
	// Base is the commit that the patch applies to.
	Base    string `json:"base,omitempty"`
	Branch  string `json:"branch"`
	Message string `json:"message,omitempty"`
	// Title and Body are the pull request's. The body has no links to the others.
	Title string `json:"title,omitempty"`
	Body  string `json:"body,omitempty"`
	// Patch is a unified diff in UTF-8, whatever the files' encodings. Files applies it.
	Patch string   `json:"patch"`
	Tasks []string `json:"tasks"`
	// NewNames are the names that it would make public for the first time.
	NewNames []string `json:"new_names,omitempty"`
	// Blocked says why the repo's edits were left out.
	Blocked []string `json:"blocked,omitempty"`
}

// Stored is a plan as files and reports hold it, with nothing private.
type Stored struct {
	Version        int        `json:"version"`
	Digest         string     `json:"digest"`
	Repos          []Proposal `json:"repos"`
	AlreadyPresent []string   `json:"already_present,omitempty"`
	// Abridged marks a report that leaves out what is Unpublished.
	Abridged bool `json:"abridged,omitempty"`
}

// Digest is a checksum of the whole plan, its base commits included.
func (p *Plan) Digest() string { return p.Stored().Digest }

// Stored seals the proposals for private repos.
func (p *Plan) Stored() Stored {
	s := Stored{Version: Version, Repos: []Proposal{}, AlreadyPresent: p.AlreadyPresent}
	for _, proposal := range p.Repos {
		if proposal.Private {
			proposal = Proposal{Repo: proposal.Repo, Private: true, Sealed: checksum(proposal)}
		}
		proposal.Tasks = append([]string{}, proposal.Tasks...)
		s.Repos = append(s.Repos, proposal)
	}
	s.Digest = checksum(s)
	return s
}

// Write stores the plan in a file, and the proposals for private repos in the private part of a cache folder, "" for the default.
func (p *Plan) Write(file, cacheDir string) error {
	for _, proposal := range p.Repos {
		if !proposal.Private {
			continue
		}
		sealed, err := sealedFile(cacheDir, checksum(proposal))
		if err == nil {
			err = errors.Join(os.MkdirAll(filepath.Dir(sealed), 0o700), os.WriteFile(sealed, encode(proposal), 0o600))
		}
		if err != nil {
			return fmt.Errorf("cannot keep the proposal for %s in the cache: %w", proposal.Repo, err)
		}
	}
	return os.WriteFile(file, encode(p.Stored()), 0o666) //nolint:gosec // it holds nothing private
}

// Read opens what Write stored, or a JSON report with a plan. It fails with ErrEdited if the digest does not match.
func Read(file, cacheDir string) (*Plan, error) {
	raw, err := source.ReadFile(file, source.MaxRecordSize)
	if err != nil {
		return nil, err
	}
	stored, err := decode(source.Decode(raw))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	plan := &Plan{Repos: slices.Clone(stored.Repos), AlreadyPresent: stored.AlreadyPresent}
	for i := range plan.Repos {
		if proposal := &plan.Repos[i]; proposal.Private {
			if *proposal, err = unseal(proposal, cacheDir); err != nil {
				return nil, err
			}
		}
	}
	if !bytes.Equal(encode(plan.Stored()), encode(stored)) {
		return nil, ErrEdited
	}
	return plan, nil
}

func decode(text []byte) (stored Stored, err error) {
	var head struct {
		Version int
		Digest  *string
		Plan    json.RawMessage
	}
	switch err := json.Unmarshal(text, &head); {
	case err != nil:
		return stored, fmt.Errorf("it is not a plan: %w", err)
	case head.Plan != nil:
		return decode(head.Plan)
	case head.Version == 0 || (head.Version == Version && head.Digest == nil):
		return stored, errors.New("it is not a plan; `meshcheck propose --out PLAN` writes one")
	case head.Version != Version:
		return stored, fmt.Errorf("it is a plan of version %d, and this meshcheck reads version %d; upgrade it, or run `meshcheck propose` again", head.Version, Version)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&stored); err != nil {
		return stored, fmt.Errorf("%w (%w)", ErrEdited, err)
	}
	if stored.Abridged {
		return stored, errors.New("it is a report for a public audience, which has only a part of the plan; `meshcheck propose --out PLAN` writes all of it")
	}
	return stored, nil
}

func unseal(stub *Proposal, cacheDir string) (proposal Proposal, err error) {
	file, err := sealedFile(cacheDir, stub.Sealed)
	if err != nil {
		return proposal, err
	}
	raw, err := source.ReadFile(file, source.MaxRecordSize)
	if err != nil {
		return proposal, fmt.Errorf("%s is private, so its proposal is in the cache of the machine that made the plan, and not in this one; run `meshcheck propose` here", stub.Repo)
	}
	if json.Unmarshal(raw, &proposal) != nil {
		return proposal, ErrEdited
	}
	return proposal, nil
}

func sealedFile(cacheDir, sum string) (file string, err error) {
	if cacheDir == "" {
		cacheDir, err = source.DefaultCacheDir()
	}
	return filepath.Join(cacheDir, "private", "proposals", filepath.Base(sum+".json")), err
}

func checksum(value any) string {
	sum := sha256.Sum256(encode(value))
	return hex.EncodeToString(sum[:])
}

func encode(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value) // strings and lists of them always encode
	// Invalid UTF-8, as in a file's name, is written as an escape and read back as a character. Both must have one checksum.
	return []byte(strings.NewReplacer(`\\`, `\\`, `\ufffd`, "\ufffd").Replace(out.String()))
}
