package contract

// Method is a public member of an SDK.
type Method struct {
	Named
}

// Kind implements Symbol.
func (*Method) Kind() Kind { return MethodKind }

// Traits implements Symbol.
func (*Method) Traits() [][2]string { return nil }
