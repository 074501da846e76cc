package agenttools

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

const (
	openCodeLibrary = "@opencode-ai/plugin"
	// schemaKind is the Kind of what z.object and Type.Object make.
	schemaKind = "(schema)"
)

func (md *model) scriptCall(m *eval.Machine, c *eval.Call) eval.Value {
	if md.sites[c.Node] == nil {
		return scriptLibrary(m, c)
	}
	at, first := originOf(c), c.Arg(0)
	switch _, isText := first.(*eval.Text); {
	case (c.Name == "registerCommand" || c.Name == "registerTool" && len(c.Args) == 1) && !md.isFor(Pi, c.Place.File):
	case c.Name == "setRequestHandler":
		for _, reply := range eval.Alternatives(m.Apply(c.Arg(1), &eval.Unknown{}, &eval.Unknown{})) {
			md.addList(at, member(reply, "tools"), md.addRecord)
		}
	case c.Name == "addTools":
		md.addList(at, first, md.addRecord)
	case c.Name == "registerAppTool":
		md.add(at, MCP, c.Arg(1), parameters(c.Arg(2)))
	case c.Name == "registerCommand":
		md.add(at, Pi, eval.Concat(eval.Literal("/", c.Place), first), nil)
	case c.Name == "tool" && len(c.Args) == 1 && !isText:
		return scriptLibrary(m, c)
	case c.Name == "tool":
		shapes := slices.DeleteFunc(slices.Clone(c.Args), func(arg eval.Item) bool { return eval.AsObject(arg.Value) == nil })
		md.add(at, MCP, first, fieldsOf(append(shapes, eval.Item{})[0].Value))
	case c.Name == "addTool":
		md.addRecord(at, first)
	case len(c.Args) == 1:
		md.add(at, Pi, member(first, "name"), parameters(first))
	default:
		md.add(at, MCP, first, parameters(c.Arg(1)))
	}
	return &eval.Unknown{}
}

// scriptLibrary evaluates the library functions that tools are made with.
func scriptLibrary(m *eval.Machine, c *eval.Call) eval.Value {
	first := c.Arg(0)
	isPi := strings.Contains(c.Path, piLibrary+".")
	switch builtin := strings.TrimSuffix(strings.TrimPrefix(c.Name, "create"), "Definition"); {
	case c.Path == "Promise.all", isPi && c.Name == "defineTool", c.Name == "tool" && strings.HasPrefix(c.Path, openCodeLibrary):
		return first
	case isPi && strings.HasPrefix(c.Name, "create") && strings.HasSuffix(builtin, "Tool"):
		tool := m.NewObject("")
		m.Set(tool, "name", eval.Literal(strings.ToLower(strings.TrimSuffix(builtin, "Tool")), c.Place))
		return tool
	case strings.HasPrefix(c.Path, schemaKind) && slices.Contains([]string{"strict", "passthrough", "describe", "refine", "superRefine"}, c.Name):
		return c.Receiver
	case strings.EqualFold(c.Name, "object") && c.Receiver != nil && eval.AsObject(first) != nil:
		schema := m.NewObject(schemaKind)
		m.Set(schema, "properties", first)
		m.Set(schema, "shape", first)
		return schema
	case (c.Path == "Object.entries" || c.Path == "Object.values") && len(eval.Alternatives(first)) > 1:
		c.Args = []eval.Item{{Value: m.Merged(first)}}
	case c.Path == "Object.fromEntries":
		return m.FromEntries(first)
	}
	return nil
}

// Record finds the hooks that an OpenCode plugin returns.
func (md *model) Record(hooks *eval.Object, literal *ir.Node) {
	s := md.sites[literal]
	if s == nil {
		return
	}
	s.dismissed = true
	at := origin{node: literal, place: hooks.Place}
	for _, alt := range eval.Alternatives(hooks.Get("tool")) {
		switch table := eval.AsObject(alt); {
		case table != nil && !isRunnable(table):
			names, tools := md.machine.Entries(table)
			for i, tool := range tools {
				// A key that a spread has copied no longer knows its place.
				if name, known := eval.Const(names[i]); known && eval.ToText(names[i]).Place() == table.Place && eval.AsObject(tool.Value) != nil {
					names[i] = eval.Literal(name, eval.AsObject(tool.Value).Place)
				}
				md.add(at, OpenCode, names[i], parameters(tool.Value))
			}
		case isUnknown(alt) && s.isReturned() && !holdsText(hooks):
			md.add(at, OpenCode, alt, nil)
		}
	}
}

// isRunnable tells one tool, or a record of a call, from a table of tools.
func isRunnable(o *eval.Object) bool {
	return slices.ContainsFunc(eval.Members(o), func(v eval.Value) bool {
		switch v.(type) {
		case *eval.Text, *eval.Func, eval.Bool, eval.Number:
			return true
		}
		return false
	})
}

// holdsText tells a record of a call from a plugin's hooks.
func holdsText(o *eval.Object) bool {
	return slices.ContainsFunc(eval.Members(o), func(member eval.Value) bool {
		return slices.ContainsFunc(eval.Alternatives(member), func(v eval.Value) bool {
			_, isText := v.(*eval.Text)
			return isText
		})
	})
}

// isReturned reports whether a literal is what its function returns.
func (s *site) isReturned() bool {
	return len(s.around) > 0 && s.around[len(s.around)-1].Any(func(n *ir.Node) bool { return n.Op == ir.Return && n.Kid(0) == s.node })
}

func isUnknown(v eval.Value) bool {
	_, unknown := v.(*eval.Unknown)
	return unknown
}

// addList registers each element of a list. An empty one is filled by code that was not followed.
func (md *model) addList(at origin, list eval.Value, add func(origin, eval.Value)) {
	items := eval.Elements(list)
	if len(items) == 0 {
		add(at, &eval.Unknown{})
	}
	for _, it := range items {
		at.guards = len(it.Guard)
		add(at, it.Value)
	}
}

func (md *model) addRecord(at origin, tool eval.Value) {
	for _, alt := range eval.Alternatives(tool) {
		md.add(at, MCP, member(alt, "name"), parameters(alt))
	}
}

// member is a member of each object that v may be.
func member(v eval.Value, name string) eval.Value {
	if choice, ok := v.(eval.Choice); ok {
		members := slices.Clone(choice)
		for i := range members {
			members[i].Value = member(members[i].Value, name)
		}
		return members
	}
	if o := eval.AsObject(v); o != nil {
		return o.Get(name)
	}
	return &eval.Unknown{}
}

// parameters lists the inputs of a tool's definition, as far as they are known.
func parameters(tool eval.Value) []string {
	for _, key := range []string{"inputSchema", "InputSchema", "parameters", "args"} {
		if schema := eval.AsObject(member(tool, key)); schema != nil {
			return fieldsOf(schema)
		}
	}
	return nil
}

// fieldsOf reads a JSON schema, or a map from names to schemas.
func fieldsOf(v eval.Value) []string {
	schema := eval.AsObject(v)
	if schema == nil {
		return nil
	}
	_, isJSON := schema.Get("type").(*eval.Text)
	if isJSON || schema.Kind != "" {
		if schema = eval.AsObject(schema.Get("properties")); schema == nil {
			schema = eval.AsObject(member(v, "Properties"))
		}
	}
	if schema == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(schema.Keys()), func(key string) bool { return key < " " })
}
