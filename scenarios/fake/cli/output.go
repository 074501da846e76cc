package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"golang.org/x/term"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/scenarios/client"
)

// terminal returns the descriptor of a stream that is a terminal.
func terminal(stream any) (fd int, ok bool) {
	file, ok := stream.(*os.File)
	if !ok {
		return 0, false
	}
	return int(file.Fd()), term.IsTerminal(int(file.Fd()))
}

func (r *run) isJSON() bool {
	if mode := r.global("output", "CREATEOS_OUTPUT"); mode != "" {
		return mode == "json"
	}
	_, isTerminal := terminal(r.Stdout)
	return !isTerminal
}

// render prints a value as JSON or, in text mode, the rows as a table.
func (r *run) render(value any, rows ...string) error {
	if !r.isJSON() {
		return r.table(rows...)
	}
	encoder := json.NewEncoder(r.Stdout)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// renderList is render with a row for each item.
func renderList[T any](r *run, items []T, header string, row func(T) string) error {
	rows := []string{header}
	for _, item := range items {
		rows = append(rows, row(item))
	}
	return r.render(items, rows...)
}

func cells(values ...string) string { return strings.Join(values, "\t") }

func (r *run) table(rows ...string) error {
	table := tabwriter.NewWriter(r.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, strings.Join(rows, "\n"))
	return table.Flush()
}

// printf prints a line.
func (r *run) printf(format string, args ...any) { fmt.Fprintf(r.Stdout, format+"\n", args...) }

// badge prints a labelled message, in colour even into a pipe.
func (r *run) badge(w io.Writer, label, colour, text string) {
	text = strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", len(label)+1))
	if r.env("NO_COLOR") == "" {
		label = "\x1b[30;" + colour + "m" + label + "\x1b[0m"
	}
	fmt.Fprintln(w, label, text)
}

func (r *run) complain(text string) { r.badge(r.Stdout, "  ERROR  ", "101", text) }

func (r *run) warn(text string) { r.badge(r.Stdout, " WARNING ", "43", text) }

// succeed announces a success, unless err says otherwise.
func (r *run) succeed(err error, format string, args ...any) error {
	if err == nil {
		r.badge(r.Stdout, " SUCCESS ", "42", fmt.Sprintf(format, args...))
	}
	return err
}

// progress is the closing line of a spinner, which goes to stderr.
func (r *run) progress(format string, args ...any) {
	r.badge(r.Stderr, " SUCCESS ", "42", fmt.Sprintf(format, args...))
}

// explain words an error. Of a refusal by the API, only fail data made of strings is shown.
func explain(err error) string {
	if refusal, ok := errors.AsType[*client.Error](err); ok {
		return cmp.Or(refusal.Reason(), fmt.Sprintf("request failed with status %d", refusal.Status))
	}
	return err.Error()
}

// printHelp writes a page from the contract, in the layout of the real CLI's library.
func (r *run) printHelp(command *contract.Command) {
	title, children := r.title(command), r.program.Children(command)
	usage := title + " [command options]"
	if len(children) > 0 {
		usage += " command"
	}
	for _, arg := range command.Args {
		usage += " <" + arg.Name + ">"
	}
	rows := []string{"NAME:", "   " + title + " - " + cmp.Or(command.Usage, "faked by meshcheck"), "", "USAGE:", "   " + usage, ""}
	if len(children) > 0 {
		rows = append(rows, "COMMANDS:")
		for _, child := range children {
			if !child.Hidden {
				rows = append(rows, "   "+cells(strings.Join(append([]string{child.Name()}, child.Aliases...), ", "), child.Usage))
			}
		}
		rows = append(rows, "")
	}
	rows = append(rows, "OPTIONS:")
	for _, flag := range command.Flags {
		names := flag.Names()
		if needsValue(&flag) {
			for i := range names {
				names[i] += " value"
			}
		}
		if !flag.Hidden && !flag.Has("help") {
			rows = append(rows, "   "+cells(strings.Join(names, ", "), flag.Usage))
		}
	}
	_ = r.table(append(rows, "   --help, -h\tshow help")...)
}
