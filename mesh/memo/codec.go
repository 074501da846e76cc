package memo

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"reflect"
	"slices"
)

// Facts hold each other in cycles and are compared by address, which neither gob nor JSON keeps.
// The format has no names or types, since only the build that wrote a value reads it.

type encoder struct {
	out     []byte
	strings map[string]uint64
	// pointers numbers what has been written, by its address and type.
	pointers map[reference]uint64
}

type reference struct {
	address uintptr
	of      reflect.Type
}

func encode(values ...any) []byte {
	e := &encoder{strings: map[string]uint64{}, pointers: map[reference]uint64{}}
	for _, value := range values {
		if value != nil {
			e.value(reflect.ValueOf(value))
		}
	}
	return e.out
}

func (e *encoder) number(n uint64) { e.out = binary.AppendUvarint(e.out, n) }

// count tells nil from empty, as JSON does.
func (e *encoder) count(v reflect.Value) {
	if v.IsNil() {
		e.number(0)
	} else {
		e.number(uint64(v.Len()) + 1)
	}
}

func (e *encoder) text(s string) {
	if number, seen := e.strings[s]; seen {
		e.number(number<<1 | 1)
		return
	}
	e.strings[s] = uint64(len(e.strings))
	e.number(uint64(len(s)) << 1)
	e.out = append(e.out, s...)
}

func (e *encoder) value(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.String:
		e.text(v.String())
	case kind == reflect.Bool && v.Bool():
		e.number(1)
	case kind == reflect.Bool:
		e.number(0)
	case v.CanInt():
		e.number(uint64(v.Int()))
	case v.CanUint():
		e.number(v.Uint())
	case v.CanFloat():
		e.number(math.Float64bits(v.Float()))
	case kind == reflect.Slice, kind == reflect.Array:
		if kind == reflect.Slice {
			e.count(v)
		}
		for i := range v.Len() {
			e.value(v.Index(i))
		}
	case kind == reflect.Struct:
		e.fields(v)
	case kind == reflect.Map:
		e.entries(v)
	case kind == reflect.Pointer:
		e.pointer(v)
	case kind == reflect.Interface && v.IsNil():
		e.text("")
	case kind == reflect.Interface: // for keys alone
		e.text(v.Elem().Type().String())
		e.value(v.Elem())
	default:
		panic("memo: cannot store a " + v.Type().String())
	}
}

// fields writes which members are set, and then those. Most are not.
func (e *encoder) fields(v reflect.Value) {
	if v.NumField() > 64 {
		panic("memo: too many members in " + v.Type().String())
	}
	var set uint64
	for i := range v.NumField() {
		if !v.Field(i).IsZero() {
			set |= 1 << i
		}
	}
	for e.number(set); set != 0; set &= set - 1 {
		e.value(v.Field(bits.TrailingZeros64(set)))
	}
}

func (e *encoder) entries(v reflect.Value) {
	type entry struct {
		order string
		key   reflect.Value
	}
	var all []entry
	for _, key := range v.MapKeys() {
		if key.Kind() == reflect.String {
			all = append(all, entry{key.String(), key})
		} else {
			all = append(all, entry{fmt.Sprintf("%q", key), key})
		}
	}
	slices.SortFunc(all, func(a, b entry) int { return cmp.Compare(a.order, b.order) })
	e.count(v)
	for _, each := range all {
		e.value(each.key)
		e.value(v.MapIndex(each.key))
	}
}

const (
	nilPointer = iota
	newPointer
	firstSeenPointer
)

func (e *encoder) pointer(v reflect.Value) {
	at := reference{v.Pointer(), v.Type()}
	switch number, seen := e.pointers[at]; {
	case v.IsNil():
		e.number(nilPointer)
	case seen:
		e.number(firstSeenPointer + number)
	default:
		e.pointers[at] = uint64(len(e.pointers))
		e.number(newPointer)
		e.value(v.Elem())
	}
}

type decoder struct {
	rest     string // strings are cut from it without a copy
	strings  []string
	pointers []reflect.Value
}

// decode fills what each pointer points to. The store vouches for the bytes.
func decode(stored []byte, into ...any) {
	d := &decoder{rest: string(stored)}
	for _, pointer := range into {
		d.value(reflect.ValueOf(pointer).Elem())
	}
}

func (d *decoder) number() (n uint64) {
	for i := 0; ; i++ {
		if n |= uint64(d.rest[i]&0x7f) << (7 * i); d.rest[i] < 0x80 {
			d.rest = d.rest[i+1:]
			return n
		}
	}
}

func (d *decoder) text() string {
	n := d.number()
	if n&1 == 1 {
		return d.strings[n>>1]
	}
	s := d.rest[:n>>1]
	d.rest, d.strings = d.rest[n>>1:], append(d.strings, s)
	return s
}

func (d *decoder) value(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.String:
		v.SetString(d.text())
	case kind == reflect.Struct:
		for set := d.number(); set != 0; set &= set - 1 {
			field := v.Field(bits.TrailingZeros64(set))
			if !field.CanSet() {
				field = reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
			}
			d.value(field)
		}
	case kind == reflect.Bool:
		v.SetBool(d.number() == 1)
	case v.CanInt():
		v.SetInt(int64(d.number()))
	case v.CanUint():
		v.SetUint(d.number())
	case v.CanFloat():
		v.SetFloat(math.Float64frombits(d.number()))
	case kind == reflect.Slice, kind == reflect.Array:
		if kind == reflect.Slice {
			if count := int(d.number()) - 1; count >= 0 {
				v.Set(reflect.MakeSlice(v.Type(), count, count))
			}
		}
		for i := range v.Len() {
			d.value(v.Index(i))
		}
	case kind == reflect.Map:
		d.entries(v)
	case kind == reflect.Pointer:
		d.pointer(v)
	default:
		panic("memo: cannot restore a " + v.Type().String())
	}
}

func (d *decoder) entries(v reflect.Value) {
	count := int(d.number()) - 1
	if count >= 0 {
		v.Set(reflect.MakeMapWithSize(v.Type(), count))
	}
	for range count {
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		d.value(key)
		d.value(value)
		v.SetMapIndex(key, value)
	}
}

func (d *decoder) pointer(v reflect.Value) {
	switch number := d.number(); number {
	case nilPointer:
	case newPointer:
		made := reflect.New(v.Type().Elem())
		d.pointers = append(d.pointers, made)
		v.Set(made)
		d.value(made.Elem())
	default:
		v.Set(d.pointers[number-firstSeenPointer])
	}
}
