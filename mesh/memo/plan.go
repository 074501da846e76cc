package memo

import (
	"reflect"
	"sync"
	"unsafe"
)

// Facts hold each other in cycles and are compared by address, which neither gob nor JSON keeps.
// The format has no names or types, since only the build that wrote a value reads it.

// A plan is a type's layout in memory. Working from it is several times as fast as reflecting on each value.
type plan struct {
	of   reflect.Type
	kind reflect.Kind
	size uintptr
	// number tells it from the other plans.
	number  int
	elem    *plan
	key     *plan
	length  int
	members []member
	list    reflect.Type // a slice of it
}

type member struct {
	*plan
	offset uintptr
}

type sliceHeader struct {
	data             unsafe.Pointer
	length, capacity int
}

var plans = struct {
	sync.Mutex
	byType map[reflect.Type]*plan
}{byType: map[reflect.Type]*plan{}}

func planOf(t reflect.Type) *plan {
	plans.Lock()
	defer plans.Unlock()
	return draw(t)
}

func draw(t reflect.Type) *plan {
	if known := plans.byType[t]; known != nil {
		return known
	}
	p := &plan{of: t, kind: t.Kind(), size: t.Size(), number: len(plans.byType)}
	plans.byType[t] = p
	switch p.kind {
	case reflect.Struct:
		for i := range t.NumField() {
			field := t.Field(i)
			p.members = append(p.members, member{draw(field.Type), field.Offset})
		}
	case reflect.Array:
		p.elem, p.length = draw(t.Elem()), t.Len()
	case reflect.Map:
		p.key, p.elem = draw(t.Key()), draw(t.Elem())
	case reflect.Slice:
		p.elem, p.list = draw(t.Elem()), t
	case reflect.Pointer:
		p.elem, p.list = draw(t.Elem()), reflect.SliceOf(t.Elem())
	}
	return p
}

// isScalar reports whether the type is a boolean or a real number, whose bits are stored as they are.
func (p *plan) isScalar() bool { return p.kind >= reflect.Bool && p.kind <= reflect.Float64 }

func (p *plan) bits(at unsafe.Pointer) uint64 {
	switch p.size {
	case 1:
		return uint64(*(*uint8)(at))
	case 2:
		return uint64(*(*uint16)(at))
	case 4:
		return uint64(*(*uint32)(at))
	}
	return *(*uint64)(at)
}

func (p *plan) setBits(at unsafe.Pointer, n uint64) {
	switch p.size {
	case 1:
		*(*uint8)(at) = uint8(n)
	case 2:
		*(*uint16)(at) = uint16(n)
	case 4:
		*(*uint32)(at) = uint32(n)
	default:
		*(*uint64)(at) = n
	}
}

func (p *plan) isZero(at unsafe.Pointer) bool {
	switch {
	case p.isScalar():
		return p.bits(at) == 0
	case p.kind == reflect.String:
		return *(*string)(at) == ""
	case p.kind == reflect.Slice, p.kind == reflect.Pointer, p.kind == reflect.Map:
		return *(*unsafe.Pointer)(at) == nil
	case p.kind == reflect.Struct:
		for _, m := range p.members {
			if m.size > 0 && !m.isZero(unsafe.Add(at, m.offset)) {
				return false
			}
		}
		return true
	}
	return p.value(at).IsZero()
}

func (p *plan) value(at unsafe.Pointer) reflect.Value { return reflect.NewAt(p.of, at).Elem() }
