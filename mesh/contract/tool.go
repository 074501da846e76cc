package contract

// Tool is an agent tool or a slash command.
type Tool struct {
	Named
}

// Kind implements Symbol.
func (*Tool) Kind() Kind { return ToolKind }

// Traits implements Symbol.
func (*Tool) Traits() [][2]string { return nil }
