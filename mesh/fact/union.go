package fact

// Union is the value that may be any of several.
func Union(name string, options []Value) Value {
	if len(options) == 0 {
		return Value{}
	}
	union := Value{Holds: options[0].Holds}
	enum, variants, isFirstList := &Enum{Name: name}, []*Shape(nil), true
	listed := map[Word]bool{}
	for _, option := range options {
		union.Holds, union.Nullable = union.Holds.Or(option.Holds), union.Nullable || option.Nullable
		if option.Holds&Lists != 0 && isFirstList {
			union.Items, isFirstList = option.Items, false
		} else if option.Holds&Lists != 0 {
			union.Items = union.Items.Or(option.Items)
		}
		if option.Object != nil {
			variants = append(variants, option.Object)
		}
		if option.Enum != nil {
			for _, value := range option.Enum.Values {
				if !listed[value] { // or unions of unions would multiply them
					listed[value], enum.Values = true, append(enum.Values, value)
				}
			}
		}
		enum.Open = enum.Open || option.Enum == nil || option.Enum.Open
	}
	if len(enum.Values) > 0 {
		union.Enum = enum
	}
	if len(variants) == 1 {
		union.Object = variants[0]
	} else if len(variants) > 1 {
		union.Object = &Shape{Name: name, Variants: variants}
	}
	return union
}
