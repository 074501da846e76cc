package helptext

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// Reply is what a binary makes of a flag that its help does not list.
type Reply int

// The replies.
const (
	Unsure Reply = iota
	Accepted
	Refused
)

// noSuchFlag shows whether a command refuses unknown flags at all.
const noSuchFlag = "--meshcheck-no-such-flag"

var (
	askable = lazy.Regexp(`^--?[A-Za-z][\w.-]*$`)
	refusal = lazy.Regexp(`(?i)unknown (?:shorthand )?flag|flag provided but not defined|no such option|unexpected argument|found argument`)
)

func (p *page) canBeAsked() bool {
	takesRest := slices.ContainsFunc(p.args, func(arg contract.Arg) bool { return arg.Variadic })
	return p.layout.after != nil && !(p.layout.greedy && (takesRest || p.afterDashes != ""))
}

// Ask tells a hidden flag of a command from an unknown one, by giving it along with --help. It is safe for concurrent use.
func (b *Binary) Ask(ctx context.Context, path, flag string) Reply {
	n := b.nodes[path]
	if n == nil || n.page == nil || !n.page.canBeAsked() || !askable().MatchString(flag) || b.try(ctx, n, noSuchFlag) != Refused {
		return Unsure
	}
	return b.try(ctx, n, flag)
}

func (b *Binary) try(ctx context.Context, n *node, flag string) Reply {
	reply, _ := b.answers.LoadOrStore(n.path()+" "+flag, sync.OnceValue(func() Reply {
		got, err := b.run(ctx, slices.Concat(n.words, n.page.layout.before, []string{flag}, n.page.layout.after))
		if err != nil {
			return Unsure
		}
		return replyOf(got, n.page.text, flag)
	}))
	return reply.(func() Reply)()
}

// replyOf reads the lines that the flag added to the command's usual page.
func replyOf(got answer, usual, flag string) Reply {
	var added strings.Builder
	for line := range strings.Lines(got.text) {
		if !strings.Contains(usual, line) {
			added.WriteString(line)
		}
	}
	switch {
	case refusal().MatchString(added.String()):
		return Refused
	// To complain of a flag's value is to know the flag.
	case !got.failed, added.Len() == 0 && got.text != "", strings.Contains(added.String(), "-"+strings.TrimLeft(flag, "-")):
		return Accepted
	}
	return Unsure
}
