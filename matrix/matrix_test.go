package matrix

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/olekukonko/tablewriter/pkg/twwidth"
)

func TestFirstRuleThatHoldsDecides(t *testing.T) {
	for _, c := range []struct {
		standing Standing
		want     Status
	}{
		{Standing{Unreadable: true, WrongUse: true, Has: true}, Unknown},
		{Standing{WrongUse: true, Has: true, Waived: true}, Missing},
		{Standing{Has: true, Doubt: true, MustFollow: true}, Present},
		{Standing{Doubt: true, MustFollow: true}, Unknown},
		{Standing{MustFollow: true}, Missing},
		{Standing{MustFollow: true, Waived: true}, NotApplicable},
		{Standing{}, NotApplicable},
	} {
		if got := c.standing.Ground().Status(); got != c.want {
			t.Errorf("%+v is %s, want %s", c.standing, got, c.want)
		}
	}
}

func TestWorstCellStandsForAll(t *testing.T) {
	for want, grounds := range map[Ground][]Ground{
		Unconcerned: nil,
		Has:         {Unconcerned, Has, Waived},
		Lacks:       {Has, Lacks},
		WrongUse:    {Lacks, WrongUse, Undecided},
	} {
		if got := Worst(grounds); got != want {
			t.Errorf("Worst(%v) = %v, want %v", grounds, got, want)
		}
	}
}

func TestWhoMustFollow(t *testing.T) {
	for role, want := range map[string][2]Duty{
		"docs": {Always, Always}, "sdk": {Never, Always}, "plugin": {IfRelated, IfRelated},
		"cli": {Never, IfRelated}, "control-plane": {Never, Never}, "reference": {Never, Never},
	} {
		if got := [2]Duty{DutyOf(role, "flag"), DutyOf(role, "endpoint")}; got != want {
			t.Errorf("%s follows flags and endpoints as %v, want %v", role, got, want)
		}
	}
}

func TestTableFitsAndLosesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	colors := regexp.MustCompile("\x1b\\[[0-9;]*m")
	for range 200 {
		style := Style{Width: 40 + random.IntN(120), Color: random.IntN(2) == 0}
		var reason strings.Builder
		for range random.IntN(30) {
			reason.WriteString(strings.Repeat([]string{"Q", "界"}[random.IntN(2)], 1+random.IntN(25)) + " ")
		}
		var out strings.Builder
		if err := WriteTable(&out, []Row{{"plugins", Missing, reason.String(), "abc1234 2027-01-01"}}, style); err != nil {
			t.Fatal(err)
		}
		plain := colors.ReplaceAllString(out.String(), "")
		if (plain != out.String()) != style.Color {
			t.Fatalf("colour does not follow %+v:\n%s", style, &out)
		}
		for line := range strings.Lines(plain) {
			if twwidth.Width(strings.TrimSpace(line)) > style.Width {
				t.Fatalf("wider than %d:\n%s", style.Width, plain)
			}
		}
		for _, part := range []string{"Q", "界", string(Missing), "abc1234"} {
			if strings.Count(plain, part) != max(strings.Count(reason.String(), part), min(1, len(part)/7)) {
				t.Fatalf("%q was lost:\n%s", part, plain)
			}
		}
	}
}
