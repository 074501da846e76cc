package memo

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math/bits"
	"reflect"
	"slices"
	"sync"
	"unsafe"
)

type encoder struct {
	out     []byte
	strings map[string]uint64
	// pointers numbers what has been written, by its address and type.
	pointers map[reference]uint64
	// long holds the numbers of long strings, to spare hashing them again.
	long map[reference]uint64
}

type reference struct {
	address unsafe.Pointer
	plan    *plan // nil for a string
	length  int
}

// Lists and strings from these lengths on are known by their addresses, since the aliases of YAML may hold one any number of times.
const (
	minShared = 16
	minLong   = 1 << 10
)

// encoders spares growing the tables for each of many values. Larger ones than maxPooled take too long to clear.
var encoders = sync.Pool{New: func() any {
	return &encoder{strings: map[string]uint64{}, pointers: map[reference]uint64{}, long: map[reference]uint64{}}
}}

const maxPooled = 1 << 13

func encode(values ...any) []byte {
	e := encoders.Get().(*encoder)
	for _, value := range values {
		if value != nil {
			e.copyOf(reflect.ValueOf(value))
		}
	}
	if len(e.strings)+len(e.pointers) > maxPooled {
		return e.out
	}
	out := slices.Clone(e.out)
	e.out = e.out[:0]
	clear(e.strings)
	clear(e.pointers)
	clear(e.long)
	encoders.Put(e)
	return out
}

// copyOf writes a value that has no address.
func (e *encoder) copyOf(v reflect.Value) {
	made := reflect.New(v.Type())
	made.Elem().Set(v)
	e.value(planOf(v.Type()), made.UnsafePointer())
}

func (e *encoder) number(n uint64) { e.out = binary.AppendUvarint(e.out, n) }

// count tells nil from empty, as JSON does.
func (e *encoder) count(isNil bool, length int) {
	if isNil {
		e.number(0)
	} else {
		e.number(uint64(length) + 1)
	}
}

func (e *encoder) text(s string) {
	at, isLong := reference{address: unsafe.Pointer(unsafe.StringData(s)), length: len(s)}, len(s) >= minLong
	if number, seen := e.long[at]; isLong && seen {
		e.number(number<<1 | 1)
		return
	}
	number, seen := e.strings[s]
	if seen {
		e.number(number<<1 | 1)
	} else {
		number, e.strings[s] = uint64(len(e.strings)), uint64(len(e.strings))
		e.number(uint64(len(s)) << 1)
		e.out = append(e.out, s...)
	}
	if isLong {
		e.long[at] = number
	}
}

func (e *encoder) value(p *plan, at unsafe.Pointer) {
	switch p.kind {
	case reflect.String:
		e.text(*(*string)(at))
	case reflect.Struct:
		e.members(p, at)
	case reflect.Pointer:
		e.pointer(p, *(*unsafe.Pointer)(at))
	case reflect.Slice:
		list := (*sliceHeader)(at)
		if e.count(list.data == nil, list.length); list.length < minShared || e.isNew(reference{list.data, p, list.length}) {
			e.elements(p.elem, list.data, list.length)
		}
	case reflect.Array:
		e.elements(p.elem, at, p.length)
	case reflect.Map:
		e.entries(p, p.value(at))
	case reflect.Interface: // for keys alone
		if held := p.value(at).Elem(); held.IsValid() {
			e.text(held.Type().String())
			e.copyOf(held)
		} else {
			e.text("")
		}
	default:
		if !p.isScalar() {
			panic("memo: cannot store a " + p.of.String())
		}
		e.number(p.bits(at))
	}
}

func (e *encoder) elements(p *plan, first unsafe.Pointer, count int) {
	if p.kind == reflect.Uint8 {
		e.out = append(e.out, unsafe.Slice((*byte)(first), count)...)
		return
	}
	for i := range uintptr(count) {
		e.value(p, unsafe.Add(first, i*p.size))
	}
}

// members writes which are set, and then those. Most are not.
func (e *encoder) members(p *plan, at unsafe.Pointer) {
	if len(p.members) > 64 {
		panic("memo: too many members in " + p.of.String())
	}
	var set uint64
	for i, m := range p.members {
		if m.size > 0 && !m.isZero(unsafe.Add(at, m.offset)) {
			set |= 1 << i
		}
	}
	for e.number(set); set != 0; set &= set - 1 {
		m := p.members[bits.TrailingZeros64(set)]
		e.value(m.plan, unsafe.Add(at, m.offset))
	}
}

func (e *encoder) entries(p *plan, v reflect.Value) {
	type entry struct {
		order      string
		key, value reflect.Value
	}
	all := make([]entry, 0, v.Len())
	for key, value := range v.Seq2() {
		if key.Kind() == reflect.String {
			all = append(all, entry{key.String(), key, value})
		} else {
			all = append(all, entry{fmt.Sprintf("%q", key), key, value})
		}
	}
	slices.SortFunc(all, func(a, b entry) int { return cmp.Compare(a.order, b.order) })
	e.count(v.IsNil(), v.Len())
	key, value := reflect.New(p.key.of), reflect.New(p.elem.of)
	for _, each := range all {
		key.Elem().Set(each.key)
		value.Elem().Set(each.value)
		e.value(p.key, key.UnsafePointer())
		e.value(p.elem, value.UnsafePointer())
	}
}

const (
	nilPointer = iota
	newPointer
	firstSeenPointer
)

func (e *encoder) pointer(p *plan, target unsafe.Pointer) {
	if target == nil {
		e.number(nilPointer)
	} else if e.isNew(reference{address: target, plan: p}) {
		e.value(p.elem, target)
	}
}

// isNew writes the number of what has been written before, or else says that it follows.
func (e *encoder) isNew(at reference) bool {
	number, seen := e.pointers[at]
	if seen {
		e.number(firstSeenPointer + number)
	} else {
		e.pointers[at] = uint64(len(e.pointers))
		e.number(newPointer)
	}
	return !seen
}
