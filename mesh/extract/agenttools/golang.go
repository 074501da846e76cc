package agenttools

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/eval"
)

// parameterKind is the Kind of an option of mcp-go that declares a parameter.
const parameterKind = "(parameter)"

var parameterOptions = strings.Fields("WithString WithNumber WithInteger WithBoolean WithObject WithArray WithAny")

func (md *model) goCall(m *eval.Machine, c *eval.Call) eval.Value {
	isLibrary := strings.Contains(c.Path, "mark3labs/mcp-go") || strings.Contains(c.Path, "modelcontextprotocol/go-sdk")
	switch {
	case md.sites[c.Node] != nil && c.Name == "AddTool":
		// The tool comes before its handler, with or without the server in front.
		md.addGoTool(originOf(c), c.Arg(max(0, len(c.Args)-2)))
	case md.sites[c.Node] != nil:
		md.addList(originOf(c), m.NewList(c.Args), func(at origin, served eval.Value) { md.addGoTool(at, member(served, "Tool")) })
	case !isLibrary:
		return nil
	case strings.HasPrefix(c.Name, "NewTool") && !strings.HasPrefix(c.Name, "NewToolResult"):
		tool, properties := m.NewObject(strings.TrimSuffix(c.Path, c.Name)+"Tool"), m.NewObject("")
		m.Set(tool, "Name", c.Arg(0))
		m.Set(tool, "parameters", properties)
		for _, option := range c.Rest(1) {
			if o := eval.AsObject(option.Value); o != nil && o.Kind == parameterKind {
				m.Set(properties, o.Data.(string), o)
			}
		}
		return tool
	case slices.Contains(parameterOptions, c.Name):
		if name, known := eval.Const(c.Arg(0)); known {
			option := m.NewObject(parameterKind)
			option.Data = name
			return option
		}
	default:
		return nil
	}
	return &eval.Unknown{}
}

func (md *model) addGoTool(at origin, tool eval.Value) {
	alternatives := eval.Alternatives(tool)
	for _, alt := range alternatives {
		// A constructor returns a zero tool with each of its errors.
		if _, isZero := member(alt, "Name").(eval.Nil); !isZero || len(alternatives) == 1 {
			md.add(at, MCP, member(alt, "Name"), parameters(alt))
		}
	}
}
