package wire

import (
	"bytes"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/contract"
)

// Asked is a declared name that a matrix is drawn for.
type Asked struct {
	// Spellings are the ways in which text may write it, and Declared those in which the API does.
	Spellings, Declared []string
	// Holders lists the sets of nouns that point to a type or a lifecycle which has it.
	Holders [][]string
}

// AskedOf returns those of some words that the fields and states go by.
func AskedOf(words []string, symbols []contract.Symbol) (all []Asked) {
	byFold := map[string]*Asked{}
	for _, word := range words {
		fold := contract.Fold(word)
		if byFold[fold] == nil {
			byFold[fold] = &Asked{}
		}
		byFold[fold].Spellings = append(byFold[fold].Spellings, word)
	}
	for _, symbol := range symbols {
		n := symbol.Base()
		asked := byFold[contract.Fold(n.Name)]
		if asked == nil {
			continue
		}
		if !slices.Contains(asked.Declared, n.Name) {
			asked.Declared = append(asked.Declared, n.Name)
		}
		for _, nouns := range [][]string{{contract.NounOf(n.Resource)}, contract.ParseTypeName(n.Type).Nouns} {
			if len(nouns) > 0 && !slices.ContainsFunc(asked.Holders, func(known []string) bool { return slices.Equal(known, nouns) }) {
				asked.Holders = append(asked.Holders, nouns)
			}
		}
	}
	for _, word := range words {
		if asked := byFold[contract.Fold(word)]; len(asked.Declared) > 0 && asked.Spellings[0] == word {
			all = append(all, *asked)
		}
	}
	return all
}

// mayStandIn reports whether a file may have the name where it counts by itself. A plain word such as `type` is in most files.
// It counts only as it is declared, beside the nouns of what has it, and in code only as a key or a member.
func (a *Asked) mayStandIn(text []byte, isDocument bool, nouns func() []string) bool {
	if slices.ContainsFunc(a.Declared, func(name string) bool { return len(contract.Words(name)) > 1 }) {
		return true
	}
	lower, fold, isExact := LowerASCII(nil, text), []byte(contract.Fold(a.Declared[0])), false
	if !isIdentifier(string(fold)) || slices.ContainsFunc(a.Declared, func(name string) bool { return len(name) != len(fold) }) {
		return true
	}
	for end := 0; ; {
		start := bytes.Index(lower[end:], fold)
		if start < 0 {
			break
		}
		start += end
		end = start + len(fold)
		if (start > 0 && isLowerLetter(lower[start-1])) || (end < len(text) && isLowerLetter(lower[end])) {
			continue
		}
		written := string(text[start:end])
		if !slices.Contains(a.Declared, written) && len(contract.Words(written)) > 1 {
			return true // userName is distinct, even where the API has username
		}
		isExact = isExact || (slices.Contains(a.Declared, written) && (isDocument || mayBeKey(lower[:start], lower[end:])))
	}
	return isExact && slices.ContainsFunc(a.Holders, func(holder []string) bool {
		return !slices.ContainsFunc(holder, func(noun string) bool { return !slices.Contains(nouns(), noun) })
	})
}

// mayBeKey rules out a keyword, and a word within a sentence.
func mayBeKey(before, after []byte) bool {
	before, after = bytes.TrimRight(before, " \t\n"), bytes.TrimLeft(after, " ")
	return bytes.HasSuffix(before, []byte(".")) || len(after) == 0 || !isLowerLetter(after[0])
}

func isLowerLetter(c byte) bool { return c >= 'a' && c <= 'z' }
