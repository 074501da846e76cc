package config

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/lazy"
)

var roleWords = []struct {
	role    Role
	pattern func() *regexp.Regexp
}{
	{ControlPlane, lazy.Regexp(`\b(control ?plane|source of truth|back ?end|api (server|service)|(rest|http) api|^(go |main |core |private |public |the )?(api|server|service)$)\b`)},
	{SDK, lazy.Regexp(`\b(sdks?|client librar(y|ies)|(api|typescript|javascript|python|go) client)\b`)},
	{CLI, lazy.Regexp(`\b(cli( client)?|command line|binary)\b`)},
	{Docs, lazy.Regexp(`\b(docs?|documentation|(api|cli|sdk) reference|^(\w+ )?(web ?)?site$)\b`)},
	{Plugin, lazy.Regexp(`\b(plug ?ins?|extensions?|integrations?|mcp server|skills)\b`)},
	{Reference, lazy.Regexp(`\b(reference|examples?|samples?|demos?|consumer|tests?)\b`)},
}

var (
	clauseBreak = lazy.Regexp(`[;,:+&()—–·]|\s[-/]\s|\.\s|\band\b`)
	// objectStart begins the part of a clause that is about another repo: "plugin over the CLI".
	objectStart = lazy.Regexp(`\b(over|for|on|of the|to|in|with|via|from|around|that|which|us(es|ing)|wrap(s|ping)|calls|drives|consumes)\b.*`)
)

// roleIn reads a free-text role. The first clause that names a role decides. It returns "" if none does.
func roleIn(description string) Role {
	for _, clause := range clauseBreak().Split(strings.ToLower(description), -1) {
		if role := headRole(strings.TrimSpace(objectStart().ReplaceAllString(words(clause), ""))); role != "" {
			return role
		}
	}
	return ""
}

// headRole returns the role that a phrase names last, as English puts the head
// noun there: "CLI docs" are docs. It returns "" if the phrase names none.
func headRole(phrase string) (role Role) {
	bestEnd, bestLength := 0, 0
	for _, candidate := range roleWords {
		for _, at := range candidate.pattern().FindAllStringIndex(phrase, -1) {
			if end, length := at[1], at[1]-at[0]; cmp.Or(end-bestEnd, length-bestLength) > 0 {
				role, bestEnd, bestLength = candidate.role, end, length
			}
		}
	}
	return role
}
