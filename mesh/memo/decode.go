package memo

import (
	"math/bits"
	"reflect"
	"unsafe"
)

type decoder struct {
	stored   string // strings are cut from it without a copy
	at       int
	strings  []string
	pointers []unsafe.Pointer
	slabs    []slab // by the number of a plan
}

// A slab is memory for many values of one type, which costs far less than an allocation for each.
type slab struct {
	first      unsafe.Pointer
	used, room int
}

// maxSlab is in bytes.
const maxSlab = 16 << 10

// decode fills what a pointer points to. It takes over the bytes, for which the store vouches.
func decode(stored []byte, into any) {
	d := &decoder{stored: unsafe.String(unsafe.SliceData(stored), len(stored))}
	pointer := reflect.ValueOf(into)
	d.value(planOf(pointer.Type().Elem()), pointer.UnsafePointer())
}

// allocate returns memory for count elements of a slice, or for the target of a pointer.
func (d *decoder) allocate(p *plan, count int) unsafe.Pointer {
	if p.number >= len(d.slabs) {
		d.slabs = append(d.slabs, make([]slab, p.number+1-len(d.slabs))...)
	}
	s := &d.slabs[p.number]
	if max(count, 1) > s.room-s.used {
		room := max(count, 1, min(2*s.room, maxSlab/int(max(p.elem.size, 1))))
		*s = slab{first: reflect.MakeSlice(p.list, room, room).UnsafePointer(), room: room}
	}
	s.used += count
	return unsafe.Add(s.first, uintptr(s.used-count)*p.elem.size)
}

func (d *decoder) number() (n uint64) {
	for shift := 0; ; shift += 7 {
		b := d.stored[d.at]
		d.at++
		if n |= uint64(b&0x7f) << shift; b < 0x80 {
			return n
		}
	}
}

func (d *decoder) take(count int) string {
	d.at += count
	return d.stored[d.at-count : d.at]
}

func (d *decoder) text() string {
	n := d.number()
	if n&1 == 1 {
		return d.strings[n>>1]
	}
	s := d.take(int(n >> 1))
	d.strings = append(d.strings, s)
	return s
}

func (d *decoder) value(p *plan, at unsafe.Pointer) {
	switch p.kind {
	case reflect.String:
		*(*string)(at) = d.text()
	case reflect.Struct:
		for set := d.number(); set != 0; set &= set - 1 {
			m := p.members[bits.TrailingZeros64(set)]
			d.value(m.plan, unsafe.Add(at, m.offset))
		}
	case reflect.Pointer:
		*(*unsafe.Pointer)(at) = d.shared(p, 1)
	case reflect.Slice:
		if count := int(d.number()) - 1; count >= minShared {
			*(*sliceHeader)(at) = sliceHeader{d.shared(p, count), count, count}
		} else if count >= 0 {
			first := d.allocate(p, count)
			*(*sliceHeader)(at) = sliceHeader{first, count, count}
			d.elements(p.elem, first, count)
		}
	case reflect.Array:
		d.elements(p.elem, at, p.length)
	case reflect.Map:
		d.entries(p, p.value(at))
	default:
		if !p.isScalar() {
			panic("memo: cannot restore a " + p.of.String())
		}
		p.setBits(at, d.number())
	}
}

func (d *decoder) elements(p *plan, first unsafe.Pointer, count int) {
	if p.kind == reflect.Uint8 {
		copy(unsafe.Slice((*byte)(first), count), d.take(count))
		return
	}
	for i := range uintptr(count) {
		d.value(p, unsafe.Add(first, i*p.size))
	}
}

func (d *decoder) entries(p *plan, v reflect.Value) {
	count := int(d.number()) - 1
	if count >= 0 {
		v.Set(reflect.MakeMapWithSize(p.of, count))
	}
	key, value := reflect.New(p.key.of), reflect.New(p.elem.of)
	for range count {
		key.Elem().SetZero()
		value.Elem().SetZero()
		d.value(p.key, key.UnsafePointer())
		d.value(p.elem, value.UnsafePointer())
		v.SetMapIndex(key.Elem(), value.Elem())
	}
}

// shared returns the target of a pointer or the elements of a long list, which may have been read before.
func (d *decoder) shared(p *plan, count int) unsafe.Pointer {
	switch number := d.number(); number {
	case nilPointer:
		return nil
	case newPointer:
		first := d.allocate(p, count)
		d.pointers = append(d.pointers, first)
		d.elements(p.elem, first, count)
		return first
	default:
		return d.pointers[number-firstSeenPointer]
	}
}
