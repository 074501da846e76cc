package extract_test

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract"
)

// goProgram is a repo of one file.
type goProgram string

func (goProgram) Files() []string      { return []string{"main.go"} }
func (goProgram) Has(path string) bool { return path == "main.go" }

func (p goProgram) Read(path string) ([]byte, error) {
	if !p.Has(path) {
		return nil, fs.ErrNotExist
	}
	return []byte(p), nil
}

func (p goProgram) Scan(paths []string, visit func(string, []byte, error)) {
	for _, path := range paths {
		text, err := p.Read(path)
		visit(path, text, err)
	}
}

func (p goProgram) repo() *extract.Repo { return extract.New(p, func() extract.Files { return p }) }

// sketch is a random tree. Its leaves are the flags of a command, or the routes of a group.
type sketch struct {
	name     string
	leaves   []string
	children []*sketch
}

func newSketch(random *rand.Rand, name string, depth int) *sketch {
	s := &sketch{name: name}
	for i := range 1 + random.IntN(3) {
		s.leaves = append(s.leaves, fmt.Sprintf("%sx%d", name, i))
	}
	if depth > 0 {
		for i := range 2 + random.IntN(2) {
			s.children = append(s.children, newSketch(random, fmt.Sprint(name, i), random.IntN(depth)))
		}
	}
	return s
}

// expect lists each leaf after the names above it, less the root's.
func (s *sketch) expect(above, separator string) []string {
	var all []string
	for _, leaf := range s.leaves {
		all = append(all, above+separator+leaf)
	}
	for _, child := range s.children {
		all = append(all, child.expect(above+separator+child.name, separator)...)
	}
	return all
}

// dialect is how one library is written. In its parts, NAME is a node's name,
// WORD an expression for a name, and BODY the node's leaves and children.
type dialect struct {
	library, main, node, leaf, child string
}

// render writes each node as a function, and each word in one of the ways that Go has.
func (d dialect) render(random *rand.Rand, root *sketch) goProgram {
	var decls strings.Builder
	word := func(text string) string {
		switch random.IntN(5) {
		case 0:
			fmt.Fprintf(&decls, "const word%s = %q\n", text, text)
			return "word" + text
		case 1:
			return fmt.Sprintf(`fmt.Sprintf("%%s%s", %q)`, text[1:], text[:1])
		case 2:
			return fmt.Sprintf("same(%q) + %q", text[:1], text[1:])
		case 3:
			return fmt.Sprintf("struct{ s string }{%q}.s", text)
		}
		return fmt.Sprintf("%q", text)
	}
	fill := func(template, name, body string) string {
		if strings.Contains(template, "WORD") {
			template = strings.ReplaceAll(template, "WORD", "("+word(name)+")")
		}
		return strings.NewReplacer("NAME", name, "BODY", body).Replace(template) + "\n"
	}
	var write func(s *sketch)
	write = func(s *sketch) {
		var body strings.Builder
		if random.IntN(2) == 0 {
			fmt.Fprintf(&body, "for _, w := range []string{\"%s\"} { %s }\n", strings.Join(s.leaves, `", "`), strings.ReplaceAll(d.leaf, "WORD", "w"))
		} else {
			for _, leaf := range s.leaves {
				body.WriteString(fill(d.leaf, leaf, ""))
			}
		}
		for _, child := range s.children {
			write(child)
			body.WriteString(fill(d.child, child.name, ""))
		}
		decls.WriteString(fill(d.node, s.name, body.String()))
	}
	write(root)
	return goProgram(fmt.Sprintf("package main\nimport (\"fmt\"; \"os\"; %q)\nfunc same(s string) string { return s }\nfunc main() { %s }\n%s",
		d.library, d.main, &decls))
}

var commandDialects = []dialect{
	{
		"github.com/spf13/cobra", "n().Execute()", "func NAME() *cobra.Command { c := &cobra.Command{Use: WORD}\nBODY return c }",
		`c.Flags().String(WORD, "", "")`, "c.AddCommand(NAME())",
	},
	{
		"github.com/urfave/cli/v2", "c := n(); (&cli.App{Flags: c.Flags, Commands: c.Subcommands}).Run(os.Args)",
		"func NAME() *cli.Command { c := &cli.Command{Name: WORD}\nBODY return c }",
		"c.Flags = append(c.Flags, &cli.IntFlag{Name: WORD})", "c.Subcommands = append(c.Subcommands, NAME())",
	},
	{
		"github.com/urfave/cli/v3", "n().Run(nil, os.Args)", "func NAME() *cli.Command { var c cli.Command; c.Name = WORD\nBODY return &c }",
		"c.Flags = append(c.Flags, &cli.BoolFlag{Name: WORD})", "c.Commands = append(c.Commands, NAME())",
	},
	{
		"flag", "n(os.Args[1:])", `func NAME(args []string) { fs := flag.NewFlagSet("", 0); fs.Parse(args)` + "\nBODY }",
		`fs.Bool(WORD, false, "")`, "if fs.Arg(0) == WORD { NAME(fs.Args()[1:]); return }",
	},
}

var routeDialects = []dialect{
	{
		"net/http", `http.ListenAndServe("", n())`, "func NAME() http.Handler { r := http.NewServeMux()\nBODY return r }",
		`r.HandleFunc("GET /"+WORD, nil)`, `r.Handle("/NAME/", http.StripPrefix("/"+WORD, NAME()))`,
	},
	{"github.com/go-chi/chi/v5", "n(chi.NewRouter())", "func NAME(r chi.Router) { BODY }", `r.Get("/"+WORD, nil)`, `r.Route("/"+WORD, NAME)`},
	{
		"github.com/go-chi/chi", "n()", "func NAME() chi.Router { r := chi.NewRouter()\nBODY return r }",
		`r.Get("/"+WORD, nil)`, `r.Mount("/"+WORD, NAME())`,
	},
	{"github.com/gin-gonic/gin", "n(gin.New())", "func NAME(r gin.IRouter) { BODY }", `r.GET(WORD, nil)`, `NAME(r.Group(WORD))`},
	{"github.com/labstack/echo/v4", `n(echo.New().Group(""))`, "func NAME(r *echo.Group) { BODY }", `r.GET("/"+WORD, nil)`, `NAME(r.Group("/"+WORD))`},
	{"github.com/gofiber/fiber/v2", "n(fiber.New())", "func NAME(r fiber.Router) { BODY }", `r.Get("/"+WORD, nil)`, `NAME(r.Group("/"+WORD))`},
	{
		"github.com/gorilla/mux", "n(mux.NewRouter())", "func NAME(r *mux.Router) { BODY }",
		`r.HandleFunc("/"+WORD, nil).Methods("GET")`, `NAME(r.PathPrefix("/"+WORD).Subrouter())`,
	},
}

// forRandomTrees compares what read finds in each rendering with the tree that it was made from.
func forRandomTrees(t *testing.T, dialects []dialect, top, separator string, read func(*extract.Repo) []string) {
	for _, d := range dialects {
		t.Run(d.library, func(t *testing.T) {
			for seed := range uint64(25) {
				random := rand.New(rand.NewPCG(seed, 0))
				tree := newSketch(random, "n", 3)
				program := d.render(random, tree)
				got, want := read(program.repo()), tree.expect(top, separator)
				slices.Sort(got)
				if slices.Sort(want); !slices.Equal(got, want) {
					t.Fatalf("seed %d\n got %q\nwant %q\n%s", seed, got, want, program)
				}
			}
		})
	}
}

func TestRandomCommandTreesAreExtractedExactly(t *testing.T) {
	forRandomTrees(t, commandDialects, "", " ", func(repo *extract.Repo) (found []string) {
		surface, problems := repo.CLI(nil)
		if surface == nil || len(problems) > 0 {
			return []string{fmt.Sprint(problems)}
		}
		for _, command := range contract.NewCLI(surface).Commands() {
			for _, flag := range command.Flags {
				found = append(found, strings.TrimSuffix(" "+command.Path, " ")+" "+strings.TrimLeft(flag.Name, "-"))
			}
			for _, gap := range command.Incomplete {
				found = append(found, command.Path+" lacks "+string(gap))
			}
		}
		return found
	})
}

func TestRandomRouteTreesAreExtractedExactly(t *testing.T) {
	forRandomTrees(t, routeDialects, "GET ", "/", func(repo *extract.Repo) []string {
		surface, _ := repo.API()
		found := surface.OpenPaths
		for _, endpoint := range surface.Endpoints {
			found = append(found, endpoint.String())
		}
		return found
	})
}

// Each of these would take for ever if it were followed to its end.
func TestEndlessProgramsEndAndAreMarked(t *testing.T) {
	var doubling, fanning, mounting strings.Builder
	for i := range 60 {
		fmt.Fprintf(&doubling, "v%d := pair{v%d, v%d}\n", i+1, i, i)
		fmt.Fprintf(&fanning, "func f%d(r any) { f%d(r); f%d(r) }\n", i, i+1, i+1)
		fmt.Fprintf(&mounting, "r%d := chi.NewRouter(); r%d.Mount(\"/a\", r%[1]d); r%[2]d.Mount(\"/b\", r%[1]d)\n", i+1, i)
	}
	const cobra = "package main\nimport \"github.com/spf13/cobra\"\ntype pair struct{ a, b any }\n" +
		"func main() { root := &cobra.Command{Use: \"a\"}; root.AddCommand(&cobra.Command{Use: \"b\"})\n"
	commands := map[string]string{
		"structs that double": cobra + "v0 := pair{}\n" + doubling.String() + "}",
		"calls that double":   cobra + "f0(root) }\n" + fanning.String(),
		"its own subcommand": `package main; import "github.com/urfave/cli/v3"
			func main() { c := &cli.Command{Name: "a"}; c.Commands = []*cli.Command{c, c, c, c, c, c, c, c}; c.Run() }`,
	}
	for _, name := range slices.Sorted(maps.Keys(commands)) {
		if surface, _ := goProgram(commands[name]).repo().CLI(nil); surface == nil || !slices.Contains(surface.Incomplete, contract.MoreCommands) {
			t.Errorf("%s: not marked incomplete", name)
		}
	}
	const chi = "package main\nimport \"github.com/go-chi/chi/v5\"\nfunc main() { r0 := chi.NewRouter()\n"
	for name, program := range map[string]string{
		"mounts that double": chi + mounting.String() + `r60.Get("/x", nil) }`,
		"calls that double":  chi + "f0(r0) }\n" + fanning.String(),
	} {
		if surface, _ := goProgram(program).repo().API(); !slices.Contains(surface.OpenPaths, "/") {
			t.Errorf("%s: open paths are %q", name, surface.OpenPaths)
		}
	}
}

func BenchmarkDeclarations(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 0))
	tree := &sketch{name: "n", leaves: []string{"nx"}}
	for i := range 50 {
		tree.children = append(tree.children, newSketch(random, fmt.Sprintf("n%02d", i), 3))
	}
	commands, routes := commandDialects[0].render(random, tree), routeDialects[1].render(random, tree)
	b.Run("commands", func(b *testing.B) {
		for b.Loop() {
			commands.repo().CLI(nil)
		}
	})
	b.Run("routes", func(b *testing.B) {
		for b.Loop() {
			routes.repo().API()
		}
	})
}
