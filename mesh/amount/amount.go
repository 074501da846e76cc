// Package amount reads and compares numbers as people write them: 1,000, 64 KiB, 1h30m, 30 minutes.
package amount

import (
	"math"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Dimension is what a unit measures.
type Dimension uint8

// The dimensions. Characters are a Size.
const (
	Unknown Dimension = iota
	Time
	Size
	Count
)

// Unit is a multiple of a second, a byte or an item.
type Unit struct {
	Of    Dimension
	Scale float64
	// Decimal is the other reading of a unit such as KB.
	Decimal float64
}

// Amount is a number, and its unit if it has one.
type Amount struct {
	Number float64
	Unit
}

var units = sync.OnceValue(func() map[string]Unit {
	byName := map[string]Unit{}
	for names, unit := range map[string]Unit{
		"ns nanosecond":             {Time, 1e-9, 0},
		"ms msec milli millisecond": {Time, 1e-3, 0},
		"s sec second":              {Time, 1, 0},
		"m min minute":              {Time, 60, 0},
		"h hr hour":                 {Time, 3600, 0},
		"d day":                     {Time, 86400, 0},
		"week":                      {Time, 7 * 86400, 0},
		"b byte char character":     {Size, 1, 0},
		"kib ki":                    {Size, 1 << 10, 0},
		"mib mi":                    {Size, 1 << 20, 0},
		"gib gi":                    {Size, 1 << 30, 0},
		"tib":                       {Size, 1 << 40, 0},
		"kb kilobyte":               {Size, 1 << 10, 1e3},
		"mb megabyte":               {Size, 1 << 20, 1e6},
		"gb gigabyte":               {Size, 1 << 30, 1e9},
		"tb terabyte":               {Size, 1 << 40, 1e12},
		"item element":              {Count, 1, 0},
	} {
		for name := range strings.FieldsSeq(names) {
			byName[name] = unit
		}
	}
	return byName
})

// UnitNamed returns the unit of a word, or the zero Unit.
func UnitNamed(word string) Unit {
	word = strings.ToLower(word)
	if unit, ok := units()[word]; ok || len(word) < 3 {
		return unit
	}
	return units()[strings.TrimSuffix(word, "s")]
}

// UnitIn returns the word of a name that gives its unit, as in timeout_ms, or "".
func UnitIn(words []string) string {
	for i := len(words) - 1; i >= 0; i-- {
		// What follows "per" is a rate's, and "min" is as a rule a minimum.
		if word := words[i]; len(word) > 1 && word != "min" && UnitNamed(word).Of != Unknown && (i == 0 || words[i-1] != "per") {
			return word
		}
	}
	return ""
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

func span(text string, holds func(byte) bool) (length int) {
	for length < len(text) && holds(text[length]) {
		length++
	}
	return length
}

// Scan reads the amount that a text starts with, and says how long it is: 0 if there is none, as in 1.2.3 or 4vcpu.
func Scan(text string) (Amount, int) {
	number, end := scanNumber(text)
	if end == 0 {
		return Amount{}, 0
	}
	whole := span(text, func(c byte) bool { return isDigit(c) || isLetter(c) })
	if duration, err := time.ParseDuration(text[:whole]); err == nil && whole > end+2 {
		return Amount{duration.Seconds(), UnitNamed("s")}, whole
	}
	gap := 0
	for _, space := range []string{" ", "\n", "-", "\u00a0", "\u202f", "&nbsp;"} {
		if strings.HasPrefix(text[end:], space) {
			gap = len(space)
		}
	}
	word := text[end+gap:]
	word = word[:span(word, func(c byte) bool { return isDigit(c) || isLetter(c) || c == '_' })]
	switch unit := UnitNamed(word); {
	case gap == 0 && word == "k":
		return Amount{Number: number * 1000}, end + 1
	case unit.Of != Unknown && word != "M":
		return Amount{number, unit}, end + gap + len(word)
	case gap == 0 && word != "":
		return Amount{}, 0
	}
	return Amount{Number: number}, end
}

func scanNumber(text string) (number float64, end int) {
	end = span(text, isDigit)
	digits := text[:end]
	for grouped := end > 0 && end <= 3; grouped; {
		grouped = false
		for _, mark := range []string{",", "_", " ", "\u00a0", "\u202f"} {
			if rest, found := strings.CutPrefix(text[end:], mark); found && span(rest, isDigit) == 3 && (mark != " " || rest[:3] == "000") {
				digits, end, grouped = digits+rest[:3], end+len(mark)+3, true
			}
		}
	}
	for points := 0; end > 0 && end+1 < len(text) && (text[end] == '.' || text[end] == ':') && isDigit(text[end+1]); points++ {
		if points > 0 || text[end] == ':' {
			return 0, 0
		}
		length := 1 + span(text[end+1:], isDigit)
		digits, end = digits+text[end:end+length], end+length
	}
	number, _ = strconv.ParseFloat(digits, 64)
	return number, end
}

// Parse reads a text that is nothing but an amount.
func Parse(text string) (Amount, bool) {
	a, length := Scan(text)
	return a, length > 0 && length == len(text)
}

// In gives a bare number a unit.
func (a Amount) In(unit Unit) Amount {
	if a.Of == Unknown {
		a.Unit = unit
	}
	return a
}

// Equals reports whether two amounts may be the same. A bare number may be in the other's unit, or in seconds or bytes.
func (a Amount) Equals(b Amount) bool {
	if a.Of == Unknown || b.Of == Unknown {
		if a.Number == b.Number {
			return true
		}
	} else if a.Of != b.Of {
		return false
	}
	for _, x := range a.readings() {
		for _, y := range b.readings() {
			if math.Abs(x-y) <= 1e-12*math.Max(x, y) {
				return true
			}
		}
	}
	return false
}

func (a Amount) readings() []float64 {
	switch {
	case a.Of == Unknown:
		return []float64{a.Number}
	case a.Decimal == 0:
		return []float64{a.Number * a.Scale}
	}
	return []float64{a.Number * a.Scale, a.Number * a.Decimal}
}
