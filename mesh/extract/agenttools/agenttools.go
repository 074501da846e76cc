// Package agenttools finds the tools and slash commands that code registers with an agent's host.
package agenttools

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// The hosts.
const (
	MCP      = "mcp"
	Pi       = "pi"
	OpenCode = "opencode"
	Claude   = "claude-code"
	Gemini   = "gemini"
)

const piLibrary = "pi-coding-agent" // less its scope, which has changed

// signs holds, for each host, text by which code or a manifest shows that it is written for it.
var signs = map[string][]string{
	MCP:      {"@modelcontextprotocol/", "modelcontextprotocol/go-sdk", "mark3labs/mcp-go", "fastmcp", "mcp.server", "mcp-handler"},
	Pi:       {piLibrary, `"pi": {`, "pi.register"},
	OpenCode: {openCodeLibrary},
}

// Signs lists the text of which a file that is written for a host has some, unless it lies in that host's folder.
func Signs() []string {
	return slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(signs))...)))
}

// HostsOf lists the hosts that a file is written for.
func HostsOf(file string, text []byte) (hosts []string) {
	for host, words := range signs {
		if slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) }) {
			hosts = append(hosts, host)
		}
	}
	if strings.Contains("/"+file, "/.opencode/") {
		hosts = append(hosts, OpenCode)
	}
	return hosts
}

// Markers holds, for each host, text of which a file that registers a tool has some.
var Markers = map[string][]string{
	MCP: {
		".tool(", ".tool\n", ".tool<", "Tool(", "Tool<", "registerTool", "addTool", "AddTool", "SetTools", "add_tool", "list_tools",
		"ListToolsRequestSchema", "tools/list", ".mount(", "import_server(",
	},
	Pi:       {"registerTool", "registerCommand"},
	OpenCode: {"tool:", "tool,", "tool }"},
}

var limits = eval.Limits{Steps: 400_000, Depth: 24}

const (
	// maxSteps bounds the work for a whole repo.
	maxSteps = 8_000_000
	// maxCallers is how far up from a registration its arguments are looked for.
	maxCallers = 5
)

// Repo is the code that is searched.
type Repo struct {
	eval.Loader
	// PackageOf returns the package that a file lies in.
	PackageOf func(file string) string
	// Holding returns the repo's own code files that have one of the words.
	Holding func(words []string) []eval.Unit
	// Hosts lists what each package is written for. Many a program has a registerTool or a registerCommand of its own.
	Hosts map[string][]string
}

func (r Repo) isFor(host, file string) bool { return slices.Contains(r.Hosts[r.PackageOf(file)], host) }

type model struct {
	Repo
	machine *eval.Machine
	sites   map[*ir.Node]*site
	found   []registration
	mounts  map[any][]mount
	// decorators holds what a decorator will do, by the value that stands for it.
	decorators map[*eval.Object]func(fn eval.Value)
	// wrapped holds the function whose name and parameters a wrapper has taken.
	wrapped map[any]eval.Value
	// visible holds, for each file, its package and those that it imports from.
	visible map[string]map[string]bool
	// suppliers may call a wrapper that waits for a tool's name. blind holds the methods that were called on a receiver which is not known.
	suppliers []*site
	blind     map[*ir.Node]bool
	partial   map[string]bool
}

// Extract evaluates the given files, and returns their tools and the packages that may have more.
func Extract(repo Repo, units []eval.Unit) (tools []contract.Tool, partial map[string]bool) {
	md := &model{
		Repo: repo, sites: map[*ir.Node]*site{}, mounts: map[any][]mount{},
		decorators: map[*eval.Object]func(eval.Value){}, wrapped: map[any]eval.Value{},
		visible: map[string]map[string]bool{}, blind: map[*ir.Node]bool{}, partial: map[string]bool{},
	}
	md.machine = eval.New(repo.Loader, md, limits)
	var level []*site
	for _, unit := range units {
		level = append(level, find(unit, registers(unit, repo.isFor(OpenCode, unit.Path)))...)
	}
	for _, s := range level {
		md.sites[s.node] = s
	}
	direct, followed := level, map[*ir.Node]bool{}
	for depth := 0; len(level) > 0 && depth <= maxCallers; depth++ {
		md.run(level)
		level = md.callers(level, followed)
	}
	md.dropUnreached(direct)
	tools = md.describe()
	md.doubtCallers(tools)
	return append(tools, md.defined()...), md.partial
}

// run evaluates the code around each site.
func (md *model) run(sites []*site) {
	holds, done := map[*ir.Node]bool{}, map[string]bool{}
	for _, s := range sites {
		holds[s.node] = true
	}
	wanted := func(code *ir.Node) bool { return code.Any(func(n *ir.Node) bool { return holds[n] }) }
	for _, s := range sites {
		if file := s.unit.Path; !done[file] {
			done[file] = true
			if md.machine.Steps() > maxSteps || md.machine.Safely(func() { md.machine.RunFile(file, wanted) }) != nil {
				md.partial[md.PackageOf(file)] = true
			}
		}
	}
}

// Call implements eval.Model.
func (md *model) Call(m *eval.Machine, c *eval.Call) eval.Value {
	var result eval.Value
	switch {
	case c.Func != nil && !overridesTool(c):
	case c.Lang == ir.Go:
		result = md.goCall(m, c)
	case c.Lang == ir.Script:
		result = md.scriptCall(m, c)
	default:
		result = md.pythonCall(m, c)
	}
	if s := md.sites[c.Node]; s != nil {
		s.dismissed = true
	}
	if result == nil && c.Func == nil && c.Path == "" && isUnknown(c.Receiver) {
		md.blind[c.Node.Kid(0)] = true
	}
	return result
}

// Escape implements eval.Model.
func (*model) Escape(*eval.Object, *eval.Call) {}
