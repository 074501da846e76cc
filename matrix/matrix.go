// Package matrix decides where each repo stands on a shared surface, and draws the result.
package matrix

import "slices"

// Status is a repo's standing on one surface.
type Status string

// The statuses.
const (
	Unknown       Status = "unknown"
	Missing       Status = "missing-needs-update"
	Present       Status = "already-present"
	NotApplicable Status = "n/a"
)

// Ground is the rule that gave a status. Earlier ones are worse.
type Ground int

// The grounds.
const (
	Unreadable Ground = iota
	WrongUse
	Undecided
	Lacks
	Has
	Waived
	Unconcerned
)

// Standing is what is known of one repo and one declaration.
type Standing struct {
	Unreadable bool
	WrongUse   bool // a use that is wrong or stale
	Has        bool // it declares, uses or documents the surface or its counterpart
	// Doubt says that it may have the surface in a place that could not be checked.
	Doubt      bool
	MustFollow bool
	Waived     bool
}

// Ground applies the first rule that holds.
func (s Standing) Ground() Ground {
	switch {
	case s.Unreadable:
		return Unreadable
	case s.WrongUse:
		return WrongUse
	case s.Has:
		return Has
	case s.Doubt:
		return Undecided
	case s.MustFollow && s.Waived:
		return Waived
	case s.MustFollow:
		return Lacks
	}
	return Unconcerned
}

// Status is the status that a ground gives.
func (g Ground) Status() Status {
	switch g {
	case Unreadable, Undecided:
		return Unknown
	case WrongUse, Lacks:
		return Missing
	case Has:
		return Present
	}
	return NotApplicable
}

// Worst is the ground of a cell that stands for several declarations of one name.
func Worst(grounds []Ground) Ground {
	return slices.Min(append(slices.Clip(grounds), Unconcerned))
}

// Duty is what a repo's role obliges it to.
type Duty int

// The duties.
const (
	Never Duty = iota
	// IfRelated binds a repo that already uses the surface's command, group or resource.
	IfRelated
	Always
)

// DutyOf says when a repo of the role must follow a surface of the kind.
func DutyOf(role, kind string) Duty {
	ofCLI := kind == "command" || kind == "flag"
	switch {
	case role == "docs":
		return Always
	case kind == "method" || kind == "tool" || kind == "env":
	case role == "sdk" && !ofCLI:
		return Always
	case role == "plugin", role == "cli" && !ofCLI:
		return IfRelated
	}
	return Never
}
