package contract

import (
	"fmt"
	"testing"
)

func TestSetUsageReadsPositionals(t *testing.T) {
	for _, c := range []struct {
		line              string
		isGroup           bool
		args, afterDashes string
	}{
		{line: "[flags]", args: "[]"},
		{line: "<command> [flags]", isGroup: true, args: "[]"},
		{line: "<id> [path]", args: "[{id true false  []} {path false false  []}]"},
		{line: "[options] --name <name> FILE...", args: "[{file true true  []}]"},
		{line: "[<id> ...]", args: "[{id false true  []}]"},
		{line: "<id> -- <script...>", args: "[{id true false  []} {script true true  []}]", afterDashes: "script"},
	} {
		var command Command
		command.SetUsage(c.line, c.isGroup)
		if got := fmt.Sprint(command.Args); got != c.args || command.AfterDashes != c.afterDashes {
			t.Errorf("%s: got %s, and %q after dashes", c.line, got, command.AfterDashes)
		}
	}
}
