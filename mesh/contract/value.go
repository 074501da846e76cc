package contract

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// Refuses reports whether a value lies outside the flag's enum or range.
func (f *Flag) Refuses(value string) bool {
	if least, greatest, ok := f.bounds(); ok {
		if amount, ok := f.amount(value); ok {
			return amount < least || amount > greatest
		}
	}
	isOutside := func(enum []string, item string) bool {
		item = strings.TrimSpace(item)
		return len(enum) > 0 && item != "" && !slices.ContainsFunc(enum, func(allowed string) bool {
			return allowed == item || (f.IgnoreCase && strings.EqualFold(allowed, item))
		})
	}
	isList := f.Type == "list" && !f.NoSplit
	return (!isList && isOutside(f.Enum, value)) || slices.ContainsFunc(strings.Split(value, ","), func(item string) bool {
		return isOutside(f.ItemEnum, item) || (isList && isOutside(f.Enum, item))
	})
}

// SetRange gives the flag a range, unless it holds every number or none. An open end is "-inf" or "inf".
func (f *Flag) SetRange(least, greatest string) {
	f.Range = []string{least, greatest}
	if _, _, ok := f.bounds(); !ok || (least == "-inf" && greatest == "inf") {
		f.Range = nil
	}
}

func (f *Flag) bounds() (least, greatest float64, ok bool) {
	if len(f.Range) != 2 {
		return 0, 0, false
	}
	least, hasLeast := f.amount(f.Range[0])
	greatest, hasGreatest := f.amount(f.Range[1])
	return least, greatest, hasLeast && hasGreatest && least <= greatest
}

// amount reads a number, or a duration if the range ends in one.
func (f *Flag) amount(text string) (float64, bool) {
	if _, err := strconv.ParseFloat(f.Range[1], 64); err != nil {
		duration, err := time.ParseDuration(text)
		return float64(duration), err == nil
	}
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil
}
