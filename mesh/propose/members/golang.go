package members

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/propose/form"
)

type goLanguage struct{}

func (goLanguage) read(s *source) bool {
	file, err := parser.ParseFile(token.NewFileSet(), "", s.text, parser.SkipObjectResolution)
	if err != nil {
		return false
	}
	at, names := func(pos token.Pos) int { return int(pos - file.FileStart) }, map[ast.Expr]string{}
	for n := range ast.Preorder(file) {
		switch n := n.(type) {
		case *ast.TypeSpec:
			names[n.Type] = n.Name.Name
		case *ast.FuncDecl:
			s.functions = append(s.functions, goFunction(n, at(n.Pos()), at(n.End())))
		case *ast.StructType:
			r := &record{source: s, name: names[n], start: at(n.Pos())}
			for _, field := range n.Fields.List {
				if len(field.Names) > 0 {
					r.members = append(r.members, goMember(field, s.text, at))
				}
			}
			s.records = append(s.records, r)
		}
	}
	return true
}

func goFunction(decl *ast.FuncDecl, start, end int) function {
	fn := function{start: start, end: end, words: map[string]bool{}, keys: map[string]bool{}}
	for n := range ast.Preorder(decl) {
		switch n := n.(type) {
		case *ast.Ident:
			fn.words[n.Name] = true
		case *ast.SelectorExpr:
			fn.keys[n.Sel.Name] = true
		case *ast.KeyValueExpr:
			if key, ok := n.Key.(*ast.Ident); ok {
				fn.keys[key.Name] = true
			}
		case *ast.BasicLit:
			fn.keys[strings.Trim(n.Value, "\"`")] = true
		}
	}
	return fn
}

func goMember(field *ast.Field, text string, at func(token.Pos) int) *member {
	m := &member{start: at(field.Pos()), end: at(field.End()), name: field.Names[0].Name, nameAt: at(field.Pos()), typ: text[at(field.Type.Pos()):at(field.Type.End())]}
	switch typ := field.Type.(type) {
	case *ast.StarExpr:
		m.wrapper[0], m.nullable = "*", true
	case *ast.IndexExpr: // such as param.Opt[string]
		m.wrapper, m.nullable = [2]string{text[at(typ.Pos()):at(typ.Index.Pos())], "]"}, true
	}
	m.typ = m.typ[len(m.wrapper[0]) : len(m.typ)-len(m.wrapper[1])]
	if field.Tag != nil {
		m.suffix, _ = strconv.Unquote(field.Tag.Value)
	}
	wire, _, _ := strings.Cut(reflect.StructTag(m.suffix).Get("json"), ",")
	m.wire, m.optional = cmp.Or(wire, m.name), omitOption(m) != ""
	return m
}

func omitOption(m *member) string {
	options := strings.Split(reflect.StructTag(m.suffix).Get("json"), ",")[1:]
	return strings.Join(form.Where(options, func(option string) bool { return strings.HasPrefix(option, "omit") }), ",")
}

var goNumbers = strings.Fields("int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 float32 float64")

func (goLanguage) spell(w *writer) string {
	in := words{
		plain: map[fact.Values]string{fact.Strings: "string", fact.Integers: "int", fact.Numbers: "float64", fact.Booleans: "bool"},
		list:  "[]%s", dict: "map[string]%s", any: "any",
	}
	if strings.Contains(w.text, "interface{}") {
		in.any = "interface{}"
	}
	if w.field.Format == "date-time" && strings.Contains(w.text, "time.Time") {
		in.plain[fact.Strings] = "time.Time"
	}
	// The server's own width is kept, unless the client writes that one otherwise.
	number := form.Commonest(w.having(func(m *member) bool { return w.holdsSame(m) && slices.Contains(goNumbers, m.typ) }), func(m *member) string { return m.typ })
	if number == "" && slices.Contains(goNumbers, w.field.Format) {
		number = w.field.Format
	}
	if number != "" {
		in.plain[map[bool]fact.Values{true: fact.Numbers, false: fact.Integers}[strings.HasPrefix(number, "float")]] = number
	}
	if w.field.Holds == fact.Lists && w.field.Of != "" && form.Most(w.having(func(m *member) bool {
		return m.field != nil && m.field.Items == fact.Objects
	}), func(m *member) bool { return strings.HasPrefix(m.typ, "[]*") }) {
		in.list = "[]*%s"
	}
	return w.compose(in, "")
}

// declare leaves the alignment to gofmt.
func (goLanguage) declare(w *writer, typ string) (text, obstacle string) {
	w.name, w.hasAlias = w.goName(), true
	if !token.IsExported(w.name) || slices.ContainsFunc(w.members, func(m *member) bool { return m.name == w.name }) {
		return "", "its name is no free one for a Go field"
	}
	isOptional := w.isOptional()
	// To a decoder omitempty makes no odds, and a server's struct without it is a model for the client's.
	if peers, isBare := w.peers(), w.field.InCode && !w.field.Omitted && !w.field.Required; (len(peers) > 0 && w.field.In == fact.InResponses) || isBare {
		isOptional = form.Most(peers, func(m *member) bool { return m.optional })
	}
	wrapper, tag := w.goWrapper(typ, isOptional), w.goTag(isOptional)
	if strings.Contains(tag, "`") {
		return "", "its name cannot stand in a tag"
	}
	return w.name + " " + wrapper[0] + typ + wrapper[1] + " `" + tag + "`", ""
}

// goWrapper makes a pointer of what has to tell absence from zero, and of what the like of it are pointers for.
func (w *writer) goWrapper(typ string, isOptional bool) [2]string {
	isReference := func(typ string) bool { return strings.HasPrefix(typ, "[]") || strings.HasPrefix(typ, "map[") }
	isStruct := w.field.Holds == fact.Objects && !isReference(typ)
	likes := form.Narrow(form.Where(w.members, func(m *member) bool {
		return m.field != nil && m.optional == isOptional && isReference(m.typ) == isReference(typ) && (m.field.Holds == fact.Objects) == (w.field.Holds == fact.Objects) &&
			m.field.Nullable == w.field.Nullable && m.field.Pointer == w.field.Pointer
	}), func(m *member) bool { return m.field.Holds == w.field.Holds })
	mustTell := !isReference(typ) && (w.field.Nullable || (isOptional && (w.field.Pointer || isStruct)))
	if len(likes) > 0 && (!mustTell || isStruct || slices.ContainsFunc(likes, func(m *member) bool { return m.nullable })) {
		if mustTell && !isStruct {
			likes = form.Where(likes, func(m *member) bool { return m.nullable })
		}
		return form.Commonest(likes, func(m *member) [2]string { return m.wrapper })
	}
	if mustTell {
		return [2]string{"*"}
	}
	return [2]string{}
}

// goTag has each key that most of the neighbours give their wire name or one and the same value.
func (w *writer) goTag(isOptional bool) string {
	models := form.Narrow(w.neighbours(), func(m *member) bool { return m.suffix != "" }, func(m *member) bool { return m.optional == isOptional })
	omit := ""
	if isOptional {
		omit = "," + cmp.Or(form.Commonest(w.having(func(m *member) bool { return m.optional }), omitOption), "omitempty")
	}
	var pairs []string
	for pair := range strings.FieldsSeq(cmp.Or(models[0].suffix, "json:")) {
		key, _, _ := strings.Cut(pair, ":")
		valueOf := func(m *member) string { return reflect.StructTag(m.suffix).Get(key) }
		switch value := valueOf(models[0]); {
		case key == "json" || form.Most(models, func(m *member) bool { return strings.HasPrefix(valueOf(m)+",", m.wire+",") }):
			if value = w.field.Name; key == "json" || strings.Contains(pair, ",omit") {
				value += omit
			}
			pairs = append(pairs, key+":"+strconv.Quote(value))
		case value == "required" && !isOptional && w.field.Required, value != "" && len(models) > 1 && !slices.ContainsFunc(models, func(m *member) bool { return valueOf(m) != value }):
			pairs = append(pairs, key+":"+strconv.Quote(value))
		}
	}
	return strings.Join(pairs, " ")
}

var initialisms = strings.Fields(`ACL API ASCII CA CIDR CPU CPUs CSS DB DNS EOF GB GiB GID GPU GPUs GUID HTML HTTP HTTPS ID IDs IO IP IPs IPv4 IPv6 JSON JWT KB KiB MB MiB OS PID
	QPS RAM RPC SHA SLA SMTP SQL SSH SSL TCP TLS TTL TTY UDP UI UID URI URIs URL URLs UTF8 UUID VCPU VM VPC XML`)

// goName spells each word as the file's other fields do, or else as Go's style has it.
func (w *writer) goName() (name string) {
	spellings := map[string]string{}
	for _, word := range initialisms {
		spellings[strings.ToLower(word)] = word
	}
	for _, m := range slices.Backward(w.pool()) {
		if rest := m.name; strings.EqualFold(rest, contract.Fold(m.wire)) && len(rest) == len(contract.Fold(m.wire)) {
			for _, word := range contract.Words(m.wire) {
				spellings[word], rest = rest[:len(word)], rest[len(word):]
			}
		}
	}
	for _, word := range contract.Words(w.field.Name) {
		name += form.Upper(cmp.Or(spellings[word], word))
	}
	return name
}
