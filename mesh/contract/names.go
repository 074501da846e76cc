package contract

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Words splits a name at dashes, underscores and humps, in lower case.
func Words(name string) []string {
	var words []string
	var word []rune
	runes := []rune(name)
	for i, r := range runes {
		isLetter := unicode.IsLetter(r) || unicode.IsDigit(r)
		startsHump := unicode.IsUpper(r) && i > 0 &&
			(!unicode.IsUpper(runes[i-1]) || (i+2 < len(runes) && unicode.IsLower(runes[i+1])))
		if (!isLetter || startsHump) && len(word) > 0 {
			words, word = append(words, string(word)), nil
		}
		if isLetter {
			word = append(word, unicode.ToLower(r))
		}
	}
	if len(word) > 0 {
		words = append(words, string(word))
	}
	return words
}

// Fold is the spelling that --disk-mib, disk_mib and diskMib share.
func Fold(name string) string { return strings.Join(Words(name), "") }

// Spellings lists a name as it is, and as disk_mib, diskMib and DiskMib.
func Spellings(name string) []string {
	words, pascal := Words(name), ""
	for _, word := range words {
		first, size := utf8.DecodeRuneInString(word)
		pascal += string(unicode.ToUpper(first)) + word[size:]
	}
	if len(words) == 0 {
		return []string{name}
	}
	return slices.Compact(slices.Sorted(slices.Values([]string{name, strings.Join(words, "_"), words[0] + pascal[min(len(pascal), len(words[0])):], pascal})))
}

// SameNoun reports whether two words differ at most by a plural ending.
func SameNoun(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return a != "" && (a == b || b == a+"s" || b == a+"es" || b == strings.TrimSuffix(a, "y")+"ies")
}

// Closest returns the candidate that name is most likely a slip for, or "".
func Closest(name string, candidates []string) string {
	best, bestDistance := "", 0
	bare := strings.TrimLeft(name, "-")
	for _, candidate := range slices.Sorted(slices.Values(candidates)) {
		other := strings.TrimLeft(candidate, "-")
		distance := levenshtein.ComputeDistance(strings.ToLower(bare), strings.ToLower(other))
		shorter := min(len(bare), len(other))
		if distance == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(bare))), slices.Sorted(slices.Values([]byte(other)))) {
			distance = 1 // two letters changed places
		}
		near := distance <= min(2, (shorter+1)/3) || (distance <= shorter/6)
		extends := shorter >= 4 && (strings.HasPrefix(other, bare) || strings.HasPrefix(bare, other))
		if candidate != name && (near || extends) && (best == "" || distance < bestDistance) {
			best, bestDistance = candidate, distance
		}
	}
	return best
}
