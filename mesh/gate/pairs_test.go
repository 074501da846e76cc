package gate

import (
	"fmt"
	"testing"
)

func TestReferences(t *testing.T) {
	for description, want := range map[string]string{
		"Pairs with a/b#78.": "[a/b#78]",
		"Why.\r\n\r\ndepends-on: a/b#1, a/c.js#2 and a/d#3\r\nSee a/e#4":                   "[a/b#1 a/c.js#2 a/d#3]",
		"- **Depends-On:** https://git.example.com/a/b/pull/5/files":                       "[a/b#5]",
		"Pairs with [a/b#6](https://git.example.com/a/b/pull/6)":                           "[a/b#6 a/b#6]",
		"## Pairs with: `a/b#7`":                                                           "[a/b#7]",
		"<!-- meshcheck:links -->\nDepends-On: a/b#1\nFollowed-By: a/c#1\n<!-- /links -->": "[a/b#1]",
		"<!--\nPairs with a/b#1\n\n-->\nText <!-- Pairs with a/b#2 -->":                    "[]",
		"```\nDepends-On: a/b#1\n```":                                                      "[]",
		"Repairs with a/b#1. Fixes a/b#2. Pairs with a/b#12345678901":                      "[]",
	} {
		if got := fmt.Sprint(references(description)); got != want {
			t.Errorf("%q names %s, want %s", description, got, want)
		}
	}
}
