package report

// Release is what was checked for a release, and how each check came out.
type Release struct {
	Tool  string        `json:"tool"`
	Repos []RepoVersion `json:"repos"`
	// FailOn is the flag's value, which a merge must judge by.
	FailOn string         `json:"fail_on"`
	Checks []ReleaseCheck `json:"checks"`
	// Live says that the scenarios ran on a real control plane. CLI is the SHA-256 of the build that was checked.
	Live bool   `json:"live"`
	CLI  string `json:"cli_sha256,omitempty"`
	// Breaks are the uses, in each consumer's last release, that this one breaks. They fail nothing.
	Breaks []Finding `json:"breaks,omitempty"`
}

// Setup says what did the checking, and what it ran against.
func (r *Release) Setup() string {
	setup := r.Tool + ", with scenarios on " + map[bool]string{true: "a live control plane", false: "the fake"}[r.Live]
	if r.CLI != "" {
		setup += " and the CLI whose SHA-256 is " + r.CLI
	}
	return setup
}

// RepoVersion is a repo as it is to ship, and as it last did. Ref and Since are names for people.
type RepoVersion struct {
	Repo        string `json:"repo"`
	Ref         string `json:"ref,omitempty"`
	Commit      string `json:"commit,omitempty"`
	Since       string `json:"since,omitempty"`
	SinceCommit string `json:"since_commit,omitempty"`
}

// ReleaseCheck is one check's verdict. A part's report has its name alone.
type ReleaseCheck struct {
	Name    string `json:"name"`
	Result  string `json:"result,omitempty"`
	Summary string `json:"summary,omitempty"`
}
