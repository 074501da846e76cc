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
	start, afterUpper := -1, false
	for i, r := range name {
		isLetter, isUpper := unicode.IsLetter(r) || unicode.IsDigit(r), unicode.IsUpper(r)
		startsHump := isUpper && (!afterUpper || startsLowerRun(name[i+utf8.RuneLen(r):]))
		if (!isLetter || startsHump) && start >= 0 {
			words, start = append(words, strings.ToLower(name[start:i])), -1
		}
		if afterUpper = isUpper; isLetter && start < 0 {
			start = i
		}
	}
	if start >= 0 {
		words = append(words, strings.ToLower(name[start:]))
	}
	return words
}

// startsLowerRun is false for a last letter, such as the s of IDs.
func startsLowerRun(rest string) bool {
	next, size := utf8.DecodeRuneInString(rest)
	return size < len(rest) && unicode.IsLower(next)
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
	for _, candidate := range slices.Compact(slices.Sorted(slices.Values(candidates))) {
		other := strings.TrimLeft(candidate, "-")
		shorter := min(len(bare), len(other))
		extends := shorter >= 4 && (strings.HasPrefix(other, bare) || strings.HasPrefix(bare, other))
		if longer := utf8.RuneCountInString(other) - utf8.RuneCountInString(bare); !extends && max(longer, -longer) > max(2, shorter/6) {
			continue // their lengths alone put them too far apart
		}
		distance := levenshtein.ComputeDistance(strings.ToLower(bare), strings.ToLower(other))
		if distance == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(bare))), slices.Sorted(slices.Values([]byte(other)))) {
			distance = 1 // two letters changed places
		}
		near := distance <= min(2, (shorter+1)/3) || (distance <= shorter/6)
		if candidate != name && (near || extends) && (best == "" || distance < bestDistance) {
			best, bestDistance = candidate, distance
		}
	}
	return best
}
