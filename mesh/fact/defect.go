package fact

// Defect is a fault that a repo shows by itself, with no declaration to compare it with.
type Defect struct {
	Rule    string
	Place   Place
	Subject string
	// Fault says what is wrong, and Advice what would be right.
	Fault, Advice string
	Warning       bool
}

// The rules that defects go under.
const (
	BrokenLink        = "broken-link"
	InvalidManifest   = "invalid-manifest"
	PluginRootInSkill = "plugin-root-in-skill"
)
