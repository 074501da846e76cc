package extract

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/meshcheck/meshcheck/mesh/amount"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/golang"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/openapi"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

func init() {
	namedKinds = append(namedKinds, namedKind{kinds: []contract.Kind{contract.LimitKind}, declare: declareLimits, seek: seekLimits})
}

// Every program has limits of these of its own, so an equal one elsewhere is chance.
var localConcerns = strings.Fields("retry retries attempts backoff delay jitter workers buffer buf conns connections idle poll interval depth width height")

func declareLimits(e *Extractor, owner Owner) (*contract.Surface, []fact.Problem) {
	surface := &contract.Surface{}
	if internal := internalPlaces(owner.Known); owner.Role == "control-plane" {
		surface.Limits = recall(e, func(r *Repo) []contract.Limit { return r.serverLimits(owner.Role, internal) }, "limits", internal)
	}
	surface.Limits = append(surface.Limits, inCode(flagLimits(owner.Known))...)
	return surface, nil
}

func (r *Repo) serverLimits(role string, internal []fact.Place) (limits []contract.Limit) {
	for _, document := range r.descriptions(internal) {
		for _, limit := range document.Limits() {
			limits = append(limits, limit.Limit)
		}
	}
	return append(limits, inCode(r.goLimits(r.ownFiles(func(file string) bool { return isGo(file) && isShipped(role, file) })))...)
}

func inCode(limits []contract.Limit) []contract.Limit {
	for i := range limits {
		limits[i].Package, limits[i].Hidden = contract.InCode, true
	}
	return limits
}

// internalPlaces lists where the internal endpoints are declared.
func internalPlaces(known *contract.Surface) (places []fact.Place) {
	for _, endpoint := range known.Endpoints {
		if endpoint.Internal {
			places = append(append(places, endpoint.Place), endpoint.Also...)
		}
	}
	return places
}

// descriptions lists the repo's OpenAPI documents. Their faults are reported with the endpoints.
func (r *Repo) descriptions(internalPlaces []fact.Place) (documents []openapi.Document) {
	internal := map[fact.Place]bool{}
	for _, place := range internalPlaces {
		internal[place] = true
	}
	files, _ := r.candidates(r.ownFiles(isData), func(_ string, text []byte) bool { return isSpec(text) })
	for _, file := range files {
		if openapi.IsSpec(r.root(file)) {
			documents = append(documents, openapi.Document{File: file, Load: r.root, Internal: internal})
		}
	}
	return documents
}

func flagLimits(known *contract.Surface) (limits []contract.Limit) {
	for _, command := range append([]contract.Command{{Flags: known.GlobalFlags}}, known.Commands...) {
		for _, flag := range command.Flags {
			limit := contract.Limit{Named: contract.Named{Type: command.Path, Name: flag.Name, Place: flag.Place}, Default: flag.Default}
			if len(flag.Range) == 2 {
				limit.Min, limit.Max = flag.Range[0], flag.Range[1]
			}
			if limit.Unit = amount.UnitIn(contract.Words(flag.Name)); flag.Type != "bool" && limit.Default+limit.Max != "" {
				limits = append(limits, limit)
			}
		}
	}
	return limits
}

// goLimits reads the constants that are named like limits, and the tags that validate fields.
func (r *Repo) goLimits(files []string) (limits []contract.Limit) {
	var mutex sync.Mutex
	files, _ = r.candidates(files, func(file string, text []byte) bool {
		if containsAny(text, []string{`validate:"`, `binding:"`, `maximum:"`, `maxLength:"`, `maxItems:"`, `default:"`}) {
			tagged := taggedLimits(file, text)
			mutex.Lock()
			limits = append(limits, tagged...)
			mutex.Unlock()
		}
		return assignsLimit(text, func(string) bool { return true }) && r.summarize(file, text) != nil
	})
	slices.SortFunc(limits, func(a, b contract.Limit) int { return a.Place.Compare(b.Place) })
	constants, homes := eval.NewConstants(r.loader), map[string]string{}
	for _, file := range files {
		for _, limit := range limitConstants(constants, file, r.summaries[file].code, func(string) bool { return true }) {
			// The first of a name goes by that alone, and others by their folder too.
			if homes[limit.Name] = cmp.Or(homes[limit.Name], path.Dir(file)); homes[limit.Name] != path.Dir(file) {
				limit.Type = path.Dir(file)
			}
			limits = append(limits, limit)
		}
	}
	return limits
}

// sharedBounds returns those in a constant's name, if it limits something that a sibling may care about.
func sharedBounds(name string) fact.Bounds {
	bounds, subject := contract.BoundsIn(name)
	if !slices.ContainsFunc(subject, func(word string) bool { return !slices.Contains(localConcerns, word) }) {
		return 0
	}
	return bounds
}

// assignsLimit looks for a line that opens with a wanted name, after any keywords, and holds an equals sign.
func assignsLimit(text []byte, wanted func(name string) bool) bool {
	for line := range strings.Lines(string(text)) {
		left, _, assigns := strings.Cut(line, " =")
		if !assigns || strings.HasPrefix(left, "\t\t") || !containsAny([]byte(strings.ToLower(left)), []string{"max", "min", "default", "limit", "cap", "timeout", "ttl"}) {
			continue
		}
		for name := range strings.FieldsFuncSeq(left, func(r rune) bool { return r == ' ' || r == '\t' || r == ':' }) {
			if sharedBounds(name) != 0 && !strings.Contains(name, ".") && wanted(name) {
				return true
			}
		}
	}
	return false
}

// limitConstants computes the wanted top-level constants of a file.
func limitConstants(constants eval.Constants, file string, code *ir.File, wanted func(name string) bool) (limits []contract.Limit) {
	ir.Make(ir.Sequence, "", slices.Concat(code.Decls, code.Body)...).Walk(func(n *ir.Node) bool {
		name := n.Kid(0)
		if (n.Op != ir.Define && n.Op != ir.Assign) || name == nil || name.Op != ir.Name || n.Kid(1) == nil || n.Kid(1).Op == ir.Func {
			return n.Op == ir.Sequence
		}
		bounds := sharedBounds(name.Text)
		if bounds == 0 || !wanted(name.Text) {
			return false
		}
		number, ok := constants.Value(file, n.Kid(1)).(eval.Number)
		if !ok || number <= 0 {
			return false
		}
		limit := contract.Limit{Named: contract.Named{Name: name.Text, Place: name.Place.In(file)}, Constant: true, Unit: amount.UnitIn(contract.Words(name.Text))}
		value := strconv.FormatFloat(float64(number), 'f', -1, 64)
		if code.Lang == ir.Go && isDuration(name.Text, n.Kid(1), time.Duration(number)) {
			value, limit.Unit = time.Duration(number).String(), ""
		}
		limit.Set(fact.AllBounds[slices.IndexFunc(fact.AllBounds, func(bound fact.Bounds) bool { return bounds&bound != 0 })], value)
		limits = append(limits, limit)
		return false
	})
	return limits
}

// isDuration tells nanoseconds from a count by their size, and by the name or the expression.
func isDuration(name string, value *ir.Node, number time.Duration) bool {
	isOfTime := contract.IsAboutTime(name)
	value.Walk(func(n *ir.Node) bool {
		isOfTime = isOfTime || n.Text == "time" || (n.Op != ir.Num && amount.UnitNamed(n.Text).Of == amount.Time)
		return true
	})
	return isOfTime && number%time.Millisecond == 0 && amount.UnitIn(contract.Words(name)) == ""
}

var validators = map[string]fact.Bounds{"max": fact.Maximum, "lte": fact.Maximum, "min": fact.Minimum, "gte": fact.Minimum, "default": fact.Default}

func taggedLimits(file string, text []byte) (limits []contract.Limit) {
	for _, field := range golang.Tags(file, text) {
		name, _, _ := strings.Cut(cmp.Or(field.Tag.Get("json"), field.Tag.Get("query"), field.Tag.Get("form")), ",")
		limit := contract.Limit{Named: contract.Named{Type: field.Holder, Name: name, Place: field.Place}, Unit: amount.UnitIn(contract.Words(name))}
		if field.Type.Form == ir.UnionType {
			field.Type = field.Type.Args[0]
		}
		limit.Unit = cmp.Or(map[ir.TypeForm]string{ir.StringType: "characters", ir.ListType: "items", ir.MapType: "items"}[field.Type.Form], limit.Unit)
		for _, rule := range append(golang.Rules(field.Tag), strings.Split(field.Tag.Get("form"), ",")...) {
			if key, value, _ := strings.Cut(rule, "="); validators[key] != 0 && value != "" {
				limit.Set(validators[key], value)
			}
		}
		for _, keyword := range openapi.Keywords {
			limit.Set(keyword.Bound, cmp.Or(field.Tag.Get(keyword.Name), limit.Value(keyword.Bound)))
		}
		if name != "" && name != "-" && limit.Max+limit.Min+limit.Default != "" {
			limits = append(limits, limit)
		}
	}
	return limits
}
