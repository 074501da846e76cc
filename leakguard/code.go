package leakguard

import (
	"path"
	"slices"
	"strings"
)

var (
	codeExtensions = wordSet(`.go .ts .tsx .mts .cts .js .jsx .mjs .cjs .py .rs .java .kt .scala .cs .rb .php .swift .c .h .cc .cpp .dart .ex .vue .svelte .proto`)
	// What opens and closes a comment or a string, the longer before the shorter.
	hashSyntax  = [][2]string{{"#", "\n"}, {`"""`, `"""`}, {"'''", "'''"}, {`"`, `"`}, {"'", "'"}}
	slashSyntax = [][2]string{{"//", "\n"}, {"/*", "*/"}, {"# ", "\n"}, {`"""`, `"""`}, {`"`, `"`}, {"'", "'"}, {"`", "`"}}
)

// isCodeAt reports whether an offset of a program lies outside comments and strings.
func (t *text) isCodeAt(offset int) bool {
	if !t.isCode {
		return false
	}
	if t.turns == nil {
		t.turns = t.lex()
	}
	passed, _ := slices.BinarySearch(t.turns, offset+1)
	return passed%2 == 0
}

// lex lists where each comment and string starts and ends. It goes by the marks that languages share, so that it serves them all.
func (t *text) lex() []int {
	syntax, extension := slashSyntax, path.Ext(t.file)
	if extension == ".py" || extension == ".rb" || extension == ".ex" {
		syntax = hashSyntax
	}
	turns, text := []int{}, t.lower
	for at := 0; at < len(text); at++ {
		if c := text[at]; c == '\\' {
			at++
			continue
		} else if c != '/' && c != '#' && c != '"' && c != '\'' && c != '`' {
			continue
		}
		kind := slices.IndexFunc(syntax, func(marks [2]string) bool { return strings.HasPrefix(text[at:], marks[0]) })
		if kind < 0 {
			continue
		}
		start, closer := at+len(syntax[kind][0]), syntax[kind][1]
		isShort := closer == `"` || closer == "'" // so a stray quote spoils one line at most
		hasEscapes := isShort || (closer == "`" && extension != ".go")
		for at = start; at < len(text) && !(isShort && text[at] == '\n') && (text[at] != closer[0] || !strings.HasPrefix(text[at:], closer)); at++ {
			if hasEscapes && text[at] == '\\' {
				at++
			}
		}
		turns = append(turns, start, at)
		at += len(closer) - 1
	}
	return turns
}
