package audit

const buildMismatch = "build-mismatch"

func init() {
	register(Rule{Name: buildMismatch, Summary: "The built CLI and its source differ in a command or a flag.", Consequence: Loud})
}

// Mismatch words what only the source has, or else only the build.
func Mismatch(buildLacks bool, what string) *Verdict {
	fault := "the build has " + what + ", and the source does not"
	if buildLacks {
		fault = "the source declares " + what + ", and the build lacks it"
	}
	return &Verdict{Rule: buildMismatch, Fault: fault, Bare: fault, Advice: "build it again from the commit that is released"}
}
