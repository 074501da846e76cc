package rewrite

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/meshcheck/meshcheck/mesh/amount"
	"github.com/meshcheck/meshcheck/mesh/audit"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/propose/rewrite/code"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

const otherUnit doubt = "the new value is no round number in the unit that is used there"

var numerals = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty")

func (j *job) restateCount(use *propose.Use, count *usage.Counting) {
	var right []string
	for _, tally := range count.Tallies {
		right = append(right, strings.TrimSpace(strconv.Itoa(tally.Number)+" "+tally.Which))
	}
	edits, err := j.open(use.Place.File).swap(use.Place, strings.Trim(use.Written, "()~+"), spellNumber(strings.Trim(use.Written, "()~+"), float64(count.Tallies[0].Number)))
	if len(right) > 1 {
		err = doubt("it may mean " + strings.Join(right, ", or "))
	} else if count.Tallies[0].Number < 2 {
		err = doubt("it is " + audit.List(right) + ", so the sentence needs other words")
	}
	j.settle(use.Written, "correct the number of "+string(count.Of), use.Place, edits, err)
}

func (j *job) restateLimit(use *propose.Use, limit *contract.Limit) {
	bound, _ := use.Detail.(fact.Bounds)
	if value := limit.Value(bound); value != "" {
		edits, err := j.figure(use, limit, bound)
		j.settle(use.Written, strings.TrimSpace("change the "+bound.String()+" to "+value+" "+limit.Unit), use.Place, edits, err)
	}
}

func (j *job) figure(use *propose.Use, limit *contract.Limit, bound fact.Bounds) ([]propose.Edit, error) {
	var figure fact.Figure
	for _, other := range j.Facts.Limits.Figures { // a use is a column or two to the right of its figure
		if other.Text == use.Written && isSameLine(other.Place, use.Place) && other.Place.Col <= use.Place.Col && other.Place.Col >= figure.Place.Col {
			figure = other
		}
	}
	f := j.open(use.Place.File)
	now, isNumber := amountOf(limit, bound)
	if !isNumber || figure.Amount == nil {
		if figure.IsConstant || figure.Amount != nil || strings.ContainsAny(limit.Value(bound), "\"'`|\\\n<") {
			return nil, doubt("the new value does not have the form of the old one")
		}
		return f.swap(figure.Place, figure.Text, limit.Value(bound))
	}
	stated := *figure.Amount
	for _, name := range figure.Names {
		stated = stated.In(amount.UnitNamed(amount.UnitIn(contract.Words(name))))
	}
	was, _ := amountOf(use.Symbol.(*contract.Limit), bound)
	number := convert(now, was, stated, use.IsStale)
	if figure.IsConstant {
		return f.restateConstant(figure, number/stated.Number)
	}
	found, ok := f.find(figure.Place, figure.Text)
	if _, length := amount.Scan(f.text[f.offset(figure.Place):]); !ok && length > 0 { // it wraps
		found = span{f.offset(figure.Place), f.offset(figure.Place) + length}
	} else if !ok {
		return nil, notSpelled
	}
	if figure.Counts != "" && number == 1 {
		return nil, doubt("the sentence needs other words")
	}
	text, err := spellAmount(f.at(found), number, now)
	return f.replace(found, text), err
}

func amountOf(limit *contract.Limit, bound fact.Bounds) (amount.Amount, bool) {
	a, ok := amount.Parse(limit.Value(bound))
	return a.In(amount.UnitNamed(limit.Unit)), ok
}

// convert expresses a value in the unit of a statement. One that agreed with the old value shows its own scale, such as which kind of MB.
func convert(now, was, stated amount.Amount, agreed bool) float64 {
	base := func(a amount.Amount) float64 { return a.Number * cmp.Or(a.Scale, 1) }
	switch {
	case agreed && was.Number != 0 && stated.Number != 0 && was.Of == now.Of:
		return stated.Number * base(now) / base(was)
	case stated.Of == amount.Unknown || now.Of == amount.Unknown:
		return now.Number
	case stated.Decimal != 0 && !isRound(base(now)/stated.Scale, 0):
		return base(now) / stated.Decimal
	}
	return base(now) / stated.Scale
}

func isRound(number float64, decimals int) bool {
	scaled := number * math.Pow10(decimals)
	return math.Abs(scaled-math.Round(scaled)) <= 1e-12*math.Max(1, scaled)
}

// spellAmount writes a number in the unit and the form of an amount.
func spellAmount(written string, number float64, declared amount.Amount) (string, error) {
	end := strings.LastIndexAny(written, "0123456789") + 1
	if end == 0 {
		end = len(strings.Fields(written)[0])
	}
	digits, unit := written[:end], written[end:]
	stated, _ := amount.Parse(written)
	name := strings.TrimLeft(strings.TrimPrefix(unit, "&nbsp;"), " \n-\u00a0\u202f")
	_, err := time.ParseDuration(written)
	if isCompound := strings.ContainsAny(digits, "hms"); err == nil && unit != "" && (isCompound || !isRound(number, 0)) {
		text := time.Duration(math.Round(number * stated.Scale * float64(time.Second))).String()
		if isFull := isCompound && strings.HasSuffix(written, "m0s"); !isFull {
			text = strings.Replace(strings.Replace(text, "m0s", "m", 1), "h0m", "h", 1)
		}
		return text, nil
	}
	if unit == "k" {
		number /= 1000
	}
	if !isRound(number, 2) || (unit == "" && !isRound(number, 0) && isRound(declared.Number, 0)) {
		return "", otherUnit
	}
	// A unit that is a whole word has a plural, except in "a 5-minute wait".
	if singular := strings.TrimSuffix(name, "s"); len(singular) > len("sec") || singular == "day" {
		if unit = strings.TrimSuffix(unit, "s"); number != 1 && unit[0] != '-' && (name != singular || stated.Number == 1 || digits[0] > '9') {
			unit += "s"
		}
	}
	return spellNumber(digits, number) + unit, nil
}

// spellNumber writes a number as another is written: in words, or with its digits in groups.
func spellNumber(like string, number float64) string {
	if slices.Contains(numerals, strings.ToLower(like)) && isRound(number, 0) && int(number) < len(numerals) {
		word := numerals[int(math.Round(number))]
		if like != strings.ToLower(like) {
			word = strings.ToUpper(word[:1]) + word[1:]
		}
		return word
	}
	whole, fraction, _ := strings.Cut(strconv.FormatFloat(number, 'f', 6, 64), ".")
	for _, mark := range []string{",", "_", " ", "\u00a0", "\u202f"} {
		for at := len(whole) - 3; at > 0 && strings.Contains(like, mark); at -= 3 {
			whole = whole[:at] + mark + whole[at:]
		}
	}
	if fraction = strings.TrimRight(fraction, "0"); fraction == "" && strings.HasSuffix(like, ".0") {
		fraction = "0"
	}
	return strings.TrimSuffix(whole+"."+fraction, ".")
}

// restateConstant scales the first number of a constant's value, if that is a product such as 64 * 1024 or 30 * time.Second.
func (f *file) restateConstant(figure fact.Figure, factor float64) ([]propose.Edit, error) {
	binding := f.node(f.offset(figure.Place)).In(code.Binding)
	if binding == nil {
		return nil, notSpelled
	}
	value := binding.Kids[len(binding.Kids)-1]
	if strings.ContainsAny(value.Source, "+-/%|&^?,") {
		return nil, doubt("the constant is computed")
	}
	if shift := math.Log2(factor); len(value.Kids) == 2 && strings.HasPrefix(value.Source, "1 << ") && isRound(shift, 0) {
		if old, err := strconv.ParseFloat(value.Kids[1].Source, 64); err == nil && old+shift >= 0 {
			return f.replace(spanOf(value.Kids[1]), spellNumber("", old+shift)), nil
		}
	}
	for n := range value.All() {
		isShift := strings.HasSuffix(strings.TrimSpace(f.text[value.Start:max(value.Start, n.Start)]), "<<")
		if old, ok := amount.Parse(n.Source); ok && len(n.Kids) == 0 && !isShift && isRound(old.Number*factor, 0) {
			return f.replace(spanOf(n), spellNumber(n.Source, old.Number*factor)), nil
		}
	}
	return nil, otherUnit
}
