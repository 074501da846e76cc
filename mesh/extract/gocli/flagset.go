package gocli

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/clitree"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// The two packages share their methods, but for shorthands.
const (
	flagPackage  = "flag"
	pflagPackage = "github.com/spf13/pflag"
)

type flagSet struct {
	object            *eval.Object
	name              clitree.Word
	flags             []*eval.Object
	renames           map[string]string // other spellings that a normalising function accepts
	arguments         map[string]*eval.Unknown
	parses            []parseCall
	open              bool // it may have more flags
	orphan            bool // it belongs to a command that could not be identified
	stopsAtPositional bool
}

var definer = lazy.Regexp(`^(|Bool|String|Count|Duration|Text|Time|Func|BoolFunc|U?[Ii]nt\d*|Float\d+|IP|IPMask|IPNet|BytesHex|BytesBase64|\w+Slice|StringArray|StringTo\w+?)(Var)?(PF?)?$`)

func setOf(o *eval.Object) *flagSet {
	if o.Data == nil {
		o.Data = &flagSet{object: o, orphan: o.Open}
	}
	set, _ := o.Data.(*flagSet)
	return set
}

func (s *flagSet) value(m *eval.Machine, pkg string) *eval.Object {
	if s.object == nil {
		s.object = m.NewObject(pkg + ".FlagSet")
		s.object.Data = s
	}
	return s.object
}

func (md *model) globalSet(pkg string) *flagSet {
	if md.commandLine[pkg] == nil {
		md.commandLine[pkg] = &flagSet{}
	}
	return md.commandLine[pkg]
}

// namedSet returns the global set that v is, or nil.
func (md *model) namedSet(v eval.Value) *flagSet {
	if u, ok := v.(*eval.Unknown); ok {
		if pkg, member := splitPath(u.Path); member == "CommandLine" && (pkg == flagPackage || pkg == pflagPackage) {
			return md.globalSet(pkg)
		}
	}
	return nil
}

// flagPackage evaluates a call into flag or pflag.
func (md *model) flagPackage(m *eval.Machine, c *eval.Call, pkg, member string) eval.Value {
	set := md.globalSet(pkg)
	if o := eval.AsObject(c.Receiver); o != nil && strings.HasPrefix(member, "FlagSet.") {
		set = setOf(o)
	} else if strings.Contains(strings.TrimPrefix(member, "CommandLine."), ".") {
		return nil
	}
	switch c.Name {
	case "NewFlagSet":
		set = &flagSet{}
		if names, complete := clitree.Spellings(c.Arg(0)); complete && len(names) == 1 {
			set.name = names[0]
		}
		md.dispatch.sets = append(md.dispatch.sets, set)
		return set.value(m, pkg)
	case "Parse":
		md.dispatch.parse(set)
		set.parses = append(set.parses, parseCall{md.actions.running, c.Node, eval.IsArgument(c.Arg(0))})
	case "Name":
		if set.name.Text != "" {
			return eval.Literal(set.name.Text, set.name.Place)
		}
	case "Arg", "Args":
		return set.argument(c)
	case "Lookup":
		return set.lookup(c.Arg(0))
	case "VisitAll":
		for _, flag := range slices.Clone(set.flags) {
			m.Apply(c.Arg(0), flag)
		}
	case "AddFlag":
		flags, complete := clitree.Objects(c.Arg(0))
		set.flags, set.open = append(set.flags, flags...), set.open || !complete
	case "AddFlagSet", "AddGoFlagSet":
		others, complete := clitree.Objects(c.Arg(0))
		// Any library may add to the standard package's global set as it loads.
		if global := md.namedSet(c.Arg(0)); global != nil {
			set.flags = append(set.flags, global.flags...)
		}
		for _, other := range others {
			if from := setOf(other); from != nil {
				set.flags, complete = append(set.flags, from.flags...), complete && !from.open
			}
		}
		set.open = set.open || !complete
	case "AddGoFlag":
		set.open = true
	case "MarkHidden":
		set.mark(m, c.Arg(0), "Hidden", eval.Bool(true))
	case "MarkDeprecated":
		set.mark(m, c.Arg(0), "Deprecated", c.Arg(1))
	case "SetInterspersed":
		set.stopsAtPositional = !clitree.IsTrue(c.Arg(0))
	case "SetNormalizeFunc":
		set.normalize(m, c.Arg(0))
	case "NormalizedName":
		return c.Arg(0)
	default:
		return md.define(m, c, set)
	}
	return nil
}

// define evaluates String, IntVarP, Var and their like.
func (md *model) define(m *eval.Machine, c *eval.Call, set *flagSet) eval.Value {
	parts := definer().FindStringSubmatch(c.Name)
	if parts == nil || len(c.Args) < 2 {
		return nil
	}
	typ, next := parts[1], 0
	take := func() eval.Value { next++; return c.Arg(next - 1) }
	flag := m.NewObject(pflagPackage + ".Flag")
	var target eval.Value
	if parts[2] != "" {
		target = take()
	}
	m.Set(flag, "Name", take())
	if parts[3] != "" {
		m.Set(flag, "Shorthand", take())
	}
	if typ != "" && typ != "Count" && !strings.HasSuffix(typ, "Func") {
		m.Set(flag, "DefValue", take())
	}
	m.Set(flag, "Usage", take())
	flag.Data = typ
	md.dispatch.addedBy[flag] = md.dispatch.current
	if typ == "" {
		md.checkers[flag] = checker{m.Method(target, "Set"), target}
	}
	m.Unsettle(target)
	if set.flags = append(set.flags, flag); set.orphan {
		md.Strayed = append(md.Strayed, contract.MoreFlags)
	}
	if parts[3] == "PF" {
		return flag
	}
	return nil
}

// argument is the same unknown each time that it is asked for, so that comparisons of it add up.
func (s *flagSet) argument(c *eval.Call) *eval.Unknown {
	position := eval.ToText(c.Arg(0)).String()
	if s.arguments == nil {
		s.arguments = map[string]*eval.Unknown{}
	}
	if s.arguments[position] == nil {
		s.arguments[position] = &eval.Unknown{Path: eval.ArgvPath}
	}
	return s.arguments[position]
}

func (s *flagSet) lookup(name eval.Value) eval.Value {
	wanted, known := eval.Const(name)
	for _, flag := range s.flags {
		if have, ok := eval.Const(flag.Get("Name")); known && ok && have == wanted {
			return flag
		}
	}
	if known && !s.open && !s.orphan {
		return eval.Nil{}
	}
	return &eval.Unknown{}
}

func (s *flagSet) mark(m *eval.Machine, name eval.Value, field string, v eval.Value) {
	if flag := eval.AsObject(s.lookup(name)); flag != nil {
		m.Set(flag, field, v)
	}
}

// normalize learns old spellings by asking the function about each word that it names.
func (s *flagSet) normalize(m *eval.Machine, normalizer eval.Value) {
	fn, ok := normalizer.(*eval.Func)
	if !ok {
		return
	}
	s.renames = map[string]string{}
	fn.Node().Walk(func(n *ir.Node) bool {
		if n.Op == ir.Str {
			if name, known := eval.Const(m.Apply(fn, &eval.Unknown{}, eval.Literal(n.Text, n.Place))); known && name != n.Text {
				s.renames[n.Text] = name
			}
		}
		return true
	})
}

// describe adds the set's flags to a command, and reports whether those are all.
func (s *flagSet) describe(d *clitree.Node, inherited bool, renames map[string]string) bool {
	complete := !s.open
	if s.renames != nil {
		renames = s.renames
	}
	for _, o := range s.flags {
		names, known := clitree.Spellings(o.Get("Name"))
		shorthands, knownShort := clitree.Spellings(o.Get("Shorthand"))
		complete = complete && known && knownShort
		for _, name := range names {
			typ, _ := o.Data.(string)
			flag := describeFlag(o, name, typ, "DefValue")
			flag.Enum, _ = clitree.Texts(o.Get(enumMember))
			flag.Inherited, flag.Optional, flag.NoSplit = inherited, clitree.IsSet(o.Get("NoOptDefVal")), typ == "StringArray"
			for _, shorthand := range shorthands {
				flag.Aliases = append(flag.Aliases, "-"+shorthand.Text)
			}
			for _, old := range slices.Sorted(maps.Keys(renames)) {
				if renames[old] == name.Text {
					flag.Aliases = append(flag.Aliases, contract.Dashed(old))
				}
			}
			d.AddFlag(flag)
		}
	}
	return complete
}

// describeFlag reads the members that every library's flags have.
func describeFlag(o *eval.Object, name clitree.Word, typ, defaultMember string) contract.Flag {
	flag := contract.Flag{
		Name: contract.Dashed(name.Text), Place: name.Place, Type: flagType(typ), Usage: clitree.Prose(o.Get("Usage")),
		Hidden: clitree.IsTrue(o.Get("Hidden")), Required: clitree.IsTrue(o.Get("Required")), Deprecated: clitree.Prose(o.Get("Deprecated")),
	}
	value := o.Get(defaultMember)
	if number, ok := value.(eval.Number); ok && flag.Type == "duration" && number != 0 {
		flag.Default = time.Duration(number).String()
	} else if _, ok := value.(*eval.List); ok {
		items, _ := clitree.Texts(value)
		flag.Default = strings.Join(items, ",")
	} else if text, _ := eval.Const(value); text != "false" && text != "0" {
		flag.Default = text
	}
	return flag
}

func flagType(typ string) string {
	switch lower := strings.ToLower(typ); {
	case typ == "" || typ == "Generic":
		return ""
	case strings.HasSuffix(typ, "Slice") || strings.HasSuffix(typ, "Array") || strings.HasSuffix(typ, "Map") || strings.HasPrefix(typ, "StringTo"):
		return "list"
	case strings.HasPrefix(typ, "Bool"):
		return "bool"
	case strings.HasPrefix(lower, "int") || strings.HasPrefix(lower, "uint"):
		return "int"
	case strings.HasPrefix(typ, "Float"):
		return "float"
	case typ == "Duration" || typ == "Count":
		return lower
	}
	return "string"
}
