package actions

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"
)

// The runner's limits.
const (
	maxSummary     = 1 << 20 // bytes, above which a step's whole summary is dropped
	maxAnnotations = 10      // of each level, in a step
	maxMessage     = 4096
)

// Annotation marks a line, or with no File the run.
type Annotation struct {
	Level          string // error, warning or notice
	File           string
	Line           int
	Title, Message string
}

// Annotate writes as many annotations as the runner keeps, so the gravest should come first.
func Annotate(w io.Writer, all []Annotation) error {
	message := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	var out strings.Builder
	written := map[string]int{}
	for _, a := range all {
		if written[a.Level]++; written[a.Level] > maxAnnotations {
			continue
		}
		place := ""
		if a.File != "" {
			place = "file=" + property.Replace(a.File) + ",line=" + strconv.Itoa(max(a.Line, 1)) + ","
		}
		text := strings.ToValidUTF8(a.Message[:min(len(a.Message), maxMessage)], "")
		out.WriteString(breakOldCommands("::" + a.Level + " " + place + "title=" + property.Replace(a.Title) + "::" + message.Replace(text) + "\n"))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func breakOldCommands(text string) string { return strings.ReplaceAll(text, "##[", "## [") }

// Inert keeps the runner from taking any line of a text for a workflow command.
func Inert(text string) string {
	lines := strings.Split(breakOldCommands(strings.ReplaceAll(text, "\r", " ")), "\n")
	for i, line := range lines {
		// .NET's comparison passes over invisible characters.
		if visible := strings.Map(dropInvisible, line); strings.HasPrefix(visible, "::") {
			lines[i] = strings.Replace(line, ":", "> :", 1)
		}
	}
	return strings.Join(lines, "\n")
}

func dropInvisible(r rune) rune {
	if unicode.IsSpace(r) || !unicode.IsGraphic(r) {
		return -1
	}
	return r
}

// Log makes each write Inert, so each should hold whole lines.
type Log struct{ To io.Writer }

func (l Log) Write(text []byte) (int, error) {
	_, err := io.WriteString(l.To, Inert(string(text)))
	return len(text), err
}

// SummaryRoom is how many bytes the step's summary still takes. The step may have written some.
func SummaryRoom() int {
	if info, err := os.Stat(os.Getenv("GITHUB_STEP_SUMMARY")); err == nil {
		return max(0, maxSummary-int(info.Size()))
	}
	return maxSummary
}

// Summarize adds Markdown to the step's summary.
func Summarize(markdown string) error { return appendTo("GITHUB_STEP_SUMMARY", markdown) }

// SetOutput sets one of the step's outputs.
func SetOutput(name, value string) error {
	if !strings.ContainsAny(value, "\r\n") {
		return appendTo("GITHUB_OUTPUT", name+"="+value+"\n")
	}
	end := rand.Text()
	return appendTo("GITHUB_OUTPUT", name+"<<"+end+"\n"+value+"\n"+end+"\n")
}

func appendTo(variable, text string) error {
	if os.Getenv(variable) == "" {
		return nil
	}
	file, err := os.OpenFile(os.Getenv(variable), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err == nil {
		_, err = file.WriteString(text)
		err = cmp.Or(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("cannot write to %s: %w", variable, errors.Unwrap(err))
	}
	return nil
}
