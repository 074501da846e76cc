package scenarios

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"
)

// expectation is KEY=VALUE or KEY~REGEXP, about a field of a resource.
type expectation struct {
	written string
	path    []string
	value   string
	pattern *regexp.Regexp
}

// expect parses expectations about a T. A key that a T lacks is an error, or its absence would pass for an empty value.
func expect[T any](args []string) (all []expectation, err error) {
	for _, arg := range args {
		at := strings.IndexAny(arg, "=~")
		if at < 1 {
			return nil, fmt.Errorf("%q is neither KEY=VALUE nor KEY~REGEXP", arg)
		}
		e := expectation{written: arg, path: strings.Split(arg[:at], "."), value: arg[at+1:]}
		if _, err := lookUp(reflect.ValueOf(new(T)), e.path); err != nil {
			return nil, err
		}
		if arg[at] == '~' {
			if e.value == "" {
				return nil, fmt.Errorf("%q has an empty pattern, which matches anything", arg)
			}
			if e.pattern, err = regexp.Compile(e.value); err != nil {
				return nil, err
			}
		}
		all = append(all, e)
	}
	return all, nil
}

// unmet names the first expectation that a resource does not meet. The order of a list does not count.
func unmet(resource any, all []expectation) error {
	for _, e := range all {
		values, _ := lookUp(reflect.ValueOf(resource), e.path) // expect has checked the path
		slices.Sort(values)
		got := strings.Join(values, ",")
		holds := got == e.value || (len(values) > 1 && slices.Equal(values, slices.Sorted(strings.SplitSeq(e.value, ","))))
		if e.pattern != nil {
			holds = e.pattern.MatchString(got)
		}
		if !holds {
			return fmt.Errorf("has %s=%s, want %s", strings.Join(e.path, "."), got, e.written)
		}
	}
	return nil
}

// lookUp follows JSON keys, through each element of a list.
func lookUp(v reflect.Value, path []string) (values []string, err error) {
	switch kind := v.Kind(); {
	case (kind == reflect.Pointer && v.IsNil()) || (kind == reflect.Slice && v.Len() == 0):
		_, err = lookUp(reflect.Zero(v.Type().Elem()), path)
		return nil, err
	case kind == reflect.Pointer:
		return lookUp(v.Elem(), path)
	case kind == reflect.Slice:
		for i := range v.Len() {
			more, err := lookUp(v.Index(i), path)
			if values = append(values, more...); err != nil {
				return nil, err
			}
		}
		return values, nil
	case kind == reflect.Map && len(path) == 0:
		return nil, fmt.Errorf("name one of the entries, as in labels.NAME")
	case kind == reflect.Map:
		if entry := v.MapIndex(reflect.ValueOf(strings.Join(path, "."))); entry.IsValid() {
			return lookUp(entry, nil)
		}
		return nil, nil
	case kind == reflect.Struct && v.Type() != reflect.TypeFor[time.Time]():
		return lookUpField(v, path)
	case len(path) > 0:
		return nil, fmt.Errorf("unknown key %q: what comes before it is a plain value", path[0])
	case kind == reflect.Struct:
		return []string{v.Interface().(time.Time).Format(time.RFC3339)}, nil
	}
	return []string{fmt.Sprint(v)}, nil
}

func lookUpField(v reflect.Value, path []string) ([]string, error) {
	var keys []string
	for field, value := range v.Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if len(path) > 0 && key == path[0] {
			return lookUp(value, path[1:])
		}
		keys = append(keys, key)
	}
	return nil, fmt.Errorf("unknown key %q; use one of %s", strings.Join(path, "."), strings.Join(keys, ", "))
}

// field is the value of a key that the resource is known to have.
func field(resource any, key string) string {
	values, _ := lookUp(reflect.ValueOf(resource), []string{key})
	return strings.Join(values, ",")
}
