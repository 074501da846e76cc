package helptext

import (
	"fmt"
	"math/rand"
	"slices"
	"strings"
	"testing"
	"testing/quick"
)

// style is how one library prints a page, a command with an alias, a switch, and a flag with a value.
type style struct{ page, command, toggle, valued string }

var styles = map[string]style{
	"cobra":     {"Usage:\n  acme [command]\n\nAvailable Commands:\nCOMMANDS\nFlags:\n  -h, --help   help for acme\nFLAGS", "  NAME, ALIAS   TEXT", "      --NAME   TEXT", "  -S, --NAME string   TEXT"},
	"urfave":    {"NAME:\n   acme\n\nUSAGE:\n   acme command\n\nCOMMANDS:\nCOMMANDS\nGLOBAL OPTIONS:\nFLAGS   --help, -h  show help\n", "   NAME, ALIAS  TEXT", "   --NAME  TEXT", "   --NAME value, -S value  TEXT"},
	"commander": {"Usage: acme [options] [command]\n\nOptions:\nFLAGS\nCommands:\nCOMMANDS\n", "  NAME|ALIAS [options] <id>  TEXT", "  --NAME  TEXT", "  -S, --NAME <value>  TEXT"},
	"yargs":     {"acme <command>\n\nCommands:\nCOMMANDS\nOptions:\n      --help  Show help  [boolean]\nFLAGS", "  acme NAME <id>  TEXT  [aliases: ALIAS]", "      --NAME  TEXT  [boolean]", "  -S, --NAME  TEXT  [string]"},
	"argparse":  {"usage: acme [-h] ACTION ...\n\npositional arguments:\n  ACTION\nCOMMANDS\noptions:\nFLAGS", "    NAME (ALIAS)  TEXT", "  --NAME  TEXT", "  -S VALUE, --NAME VALUE  TEXT"},
	"clap":      {"Usage: acme [COMMAND]\n\nCommands:\nCOMMANDS\nOptions:\nFLAGS  -h, --help\n          Print help\n", "  NAME  TEXT [aliases: ALIAS]", "      --NAME\n          TEXT", "  -S, --NAME <VALUE>\n          TEXT"},
}

// render returns a page of random commands and flags, whose descriptions wrap onto lines that look like more of them.
func (s style) render(r *rand.Rand) (text string, want []string) {
	row := func(format, name string, short rune) string {
		wrapped := []string{"", "--decoy  too", "decoy  too", "-d, --decoy"}[r.Intn(4)]
		if wrapped != "" {
			wrapped = "\n" + strings.Repeat(" ", 20+r.Intn(9)) + wrapped
		}
		return strings.NewReplacer("NAME", name, "ALIAS", name+"x", "-S", "-"+string(short), "TEXT", "Does it, or --not"+wrapped).Replace(format) + "\n"
	}
	var commands, flags string
	for i := range 1 + r.Intn(8) {
		name, short := fmt.Sprint([]string{"box", "dry-run", "ip"}[r.Intn(3)], i), 'i'+rune(i)
		switch r.Intn(3) {
		case 0:
			commands, want = commands+row(s.command, name, short), append(want, fmt.Sprintf("%s [%sx]", name, name))
		case 1:
			flags, want = flags+row(s.toggle, name, short), append(want, fmt.Sprintf("[--%s] bool", name))
		default:
			flags, want = flags+row(s.valued, name, short), append(want, fmt.Sprintf("[--%s -%c] string", name, short))
		}
	}
	return strings.NewReplacer("\nCOMMANDS\n", "\n"+commands+"\n", "FLAGS", flags).Replace(s.page), want
}

func check(t *testing.T, holds func(seed int64) bool) {
	t.Helper()
	if err := quick.Check(holds, &quick.Config{MaxCount: 200, Rand: rand.New(rand.NewSource(1))}); err != nil {
		t.Error(err)
	}
}

func TestWhatAPageListsComesBack(t *testing.T) {
	for name, s := range styles {
		check(t, func(seed int64) bool {
			text, want := s.render(rand.New(rand.NewSource(seed)))
			var got []string
			p := parsePage(text, nil)
			for _, command := range p.commands {
				got = append(got, fmt.Sprint(command.name, " ", command.aliases))
			}
			for _, flag := range p.flags {
				got = append(got, fmt.Sprint(flag.Names(), " ", flag.Type))
			}
			slices.Sort(got)
			slices.Sort(want)
			if !slices.Equal(got, want) {
				t.Logf("%s: got %q, want %q from\n%s", name, got, want, text)
			}
			return slices.Equal(got, want)
		})
	}
}

// Whatever a page holds, only plain words that stand in it are ever run.
func TestADamagedPageListsOnlyItsOwnWords(t *testing.T) {
	scraps := []string{"\n", " ", "\t", "-", "[", "]", "{", "...", ":", ",", "é", "\nUsage:", "\nAliases:\n ", "$(x)"}
	for _, s := range styles {
		check(t, func(seed int64) bool {
			r := rand.New(rand.NewSource(seed))
			text, _ := s.render(r)
			for range r.Intn(12) {
				at := r.Intn(len(text))
				text = text[:at] + scraps[r.Intn(len(scraps))] + text[min(len(text), at+r.Intn(6)):]
			}
			p := parsePage(text, []string{"acme", "box"}[:r.Intn(3)])
			return p == nil || !slices.ContainsFunc(p.commands, func(l listing) bool {
				return !wholeCommandWord().MatchString(l.name) || !strings.Contains(text, l.name)
			})
		})
	}
}
