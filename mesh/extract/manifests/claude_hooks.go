package manifests

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/meshcheck/meshcheck/mesh/extract/data"
	"github.com/meshcheck/meshcheck/mesh/extract/shell"
)

const rootVariable = "CLAUDE_PLUGIN_ROOT"

var (
	hookEvents = strings.Fields(`SessionStart Setup InstructionsLoaded UserPromptSubmit UserPromptExpansion MessageDisplay PreToolUse PermissionRequest
		PostToolUse PostToolUseFailure PostToolBatch PermissionDenied Notification SubagentStart SubagentStop TaskCreated TaskCompleted Stop StopFailure
		TeammateIdle ConfigChange CwdChanged DirectoryAdded FileChanged WorktreeCreate WorktreeRemove PreCompact PostCompact SessionEnd Elicitation ElicitationResult`)
	hookTypes = []string{"command", "http", "mcp_tool", "prompt", "agent"}
	// The member that each type of hook requires.
	hookBodies   = map[string]string{"command": "command", "http": "url", "mcp_tool": "tool", "prompt": "prompt", "agent": "prompt"}
	interpreters = strings.Fields("sh bash zsh node bun python python3 ruby")
	bareRoot     = strings.NewReplacer(`"`, "", "'", "", "${"+rootVariable+"}", "$"+rootVariable)
)

func init() {
	readers = append(readers, reader{"Claude Code", named("hooks/hooks.json"), func(m *manifest) {
		if m.isClaudePlugin(m.pluginRoot()) {
			m.claudeHooks(m.pluginRoot())
		}
	}})
}

func (m *manifest) claudeHooks(root string) {
	if m != nil {
		m.hooksFile(m.parse(data.ParseStrictJSON, anObject), root)
	}
}

func (m *manifest) hooksFile(file *data.Node, root string) {
	if at := slices.IndexFunc(file.All(), func(n *data.Node) bool { return slices.Contains(hookEvents, n.Key) }); at >= 0 && file.Get("hooks") == nil {
		m.refuse(file.Kids[at], file.Kids[at].Key, "`"+file.Kids[at].Key+"` stands at the top", "events go within a `hooks` object")
	}
	m.hookEvents(m.optional(file, "hooks", anObject), root)
}

func (m *manifest) hookEvents(events *data.Node, root string) {
	for _, event := range events.All() {
		if m.likelyOneOf(event, event.Key, "hook event", hookEvents); !slices.Contains(hookEvents, event.Key) {
			continue
		}
		for _, group := range m.each(m.as(event, event.Key, aList), anObject) {
			m.optional(group, "matcher", aString)
			for _, hook := range m.each(m.required(group, "hooks", aList), anObject) {
				m.hook(hook, root)
			}
		}
	}
}

func (m *manifest) hook(hook *data.Node, root string) {
	kind := m.required(hook, "type", aString)
	m.likelyOneOf(kind, kind.String(), "type of hook", hookTypes)
	m.optional(hook, "timeout", aNumber)
	if key := hookBodies[kind.String()]; key != "" {
		body := m.required(hook, key, aString)
		if script := scriptOf(body.String()); script != "" && key == "command" {
			m.exists(body, root, script)
		}
	}
}

// scriptOf returns the file of the plugin that a command line does nothing but run, or "".
func scriptOf(command string) string {
	parsed, err := shell.Parse(command)
	if err != nil || len(parsed.Stmts) != 1 {
		return ""
	}
	call, _ := parsed.Stmts[0].Cmd.(*syntax.CallExpr)
	for i := 0; call != nil && i < len(call.Args); i++ {
		word := bareRoot.Replace(command[call.Args[i].Pos().Offset():call.Args[i].End().Offset()])
		if script, ok := strings.CutPrefix(word, "$"+rootVariable+"/"); ok && !strings.Contains(script, `\`) {
			return script
		}
		if !slices.Contains(interpreters, word) {
			break
		}
	}
	return ""
}
