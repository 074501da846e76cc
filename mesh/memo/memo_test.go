package memo

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/meshcheck/meshcheck/mesh/cache"
	"github.com/meshcheck/meshcheck/mesh/source"
)

type node struct {
	Name   string
	Number int
	hidden float64
	Set    bool
	Digest [3]byte
	Next   *node
	Kids   []*node
	ByName map[string][]int
}

func TestAValueComesBackWithItsCyclesAndItsEmptyLists(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		nodes := make([]*node, 1+random.IntN(8))
		for i := range nodes {
			nodes[i] = &node{Name: strconv.Itoa(random.IntN(3)), Number: random.IntN(600) - 300, hidden: random.Float64(), Set: i%2 == 0, Digest: [3]byte{byte(i)}}
		}
		for _, n := range nodes {
			n.Next = nodes[random.IntN(len(nodes))]
			n.Kids = [][]*node{nil, {}, {nil, n.Next}}[random.IntN(3)]
			n.ByName = []map[string][]int{nil, {}, {"a": nil, "b": {}, "": {1}}}[random.IntN(3)]
		}
		var back []*node
		if decode(encode(nodes), &back); !reflect.DeepEqual(back, nodes) || Digest(back) != Digest(nodes) {
			t.Fatalf("%+v came back as %+v", nodes, back)
		}
		for i, n := range nodes {
			for j := range nodes {
				if (n.Next == nodes[j]) != (back[i].Next == back[j]) {
					t.Fatal("a pointer leads to a copy")
				}
			}
		}
	}
}

func TestWhatIsHeldManyTimesIsStoredOnce(t *testing.T) {
	shared := node{Name: strings.Repeat("n", 5000), Kids: make([]*node, 1000)}
	shared.Kids[7] = &node{Number: 7}
	aliases := slices.Repeat([]node{shared}, 1000)
	stored := encode(aliases)
	if len(stored) > 20_000 {
		t.Errorf("it takes %d bytes", len(stored))
	}
	var back []node
	if decode(stored, &back); !reflect.DeepEqual(back, aliases) {
		t.Error("it came back changed")
	}
}

func TestADecodedListGrowsApartFromItsNeighbour(t *testing.T) {
	var back [][]int
	decode(encode([][]int{{1}, {}, {2}, {3}, {4}}), &back)
	for i := range back {
		back[i] = append(back[i], 9)
	}
	if want := [][]int{{1, 9}, {9}, {2, 9}, {3, 9}, {4, 9}}; !reflect.DeepEqual(back, want) {
		t.Errorf("got %v", back)
	}
}

func TestAResultLastsUntilWhatItReadChanges(t *testing.T) {
	dir, store := t.TempDir(), cache.Open(t.TempDir(), false)
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for name, text := range map[string]string{".gitignore": "ignored\n", "read": "one", "other": "two"} {
		write(name, text)
	}
	for _, step := range []struct {
		file, text, want string
		computes         bool
	}{
		{"other", "two", "one", true},
		{"other", "owt", "one", false},
		{"read", "eno", "eno", true},
		{"ignored", "+", "eno+", true},
		{"other", "a needle", "eno+other", true},
		{"other", "a needle", "eno+other", false},
	} {
		write(step.file, step.text)
		tree, err := source.Open(t.Context(), source.Spec{Dir: dir, Cache: store})
		if err != nil {
			t.Fatal(err)
		}
		computed := false
		got := Recall(Repo{Own: tree, Store: store}, func() []any { return []any{"key"} }, func(own *View, _ func() *View) string {
			computed = true
			read, _ := own.Read("read")
			ignored, _ := own.Read("ignored")
			for _, file := range own.Containing([]string{"needle"}) {
				ignored = append(ignored, file...)
			}
			return string(read) + string(ignored)
		})
		if tree.Close(); got != step.want || computed != step.computes {
			t.Errorf("after %s became %q: %q, computed %v", step.file, step.text, got, computed)
		}
	}
}

func TestAResultOutlastsTheNamesThatItDidNotLookAt(t *testing.T) {
	dir, store := t.TempDir(), cache.Open(t.TempDir(), false)
	for _, step := range []struct {
		toggled, want string
		computes      bool
	}{
		{"m/read", "m/read false [] []", true},
		{"a", "m/read false [] []", false},
		{"pkg/deep/x.go", "m/read false [] []", false},
		{"pkg/x.go", "m/read false [pkg/x.go] []", true},
		{"z/asked", "m/read true [pkg/x.go] []", true},
		{"a", "m/read true [pkg/x.go] []", false},
		{"b/go.MOD", "m/read true [pkg/x.go] [b/go.MOD]", true},
		{"z/asked", "m/read false [pkg/x.go] [b/go.MOD]", true},
		{"m/read", " false [pkg/x.go] [b/go.MOD]", true},
		{"m/read", "m/read false [pkg/x.go] [b/go.MOD]", true},
	} {
		file := filepath.Join(dir, step.toggled)
		if os.Remove(file) != nil {
			if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(step.toggled), 0o600)); err != nil {
				t.Fatal(err)
			}
		}
		tree, err := source.Open(t.Context(), source.Spec{Dir: dir, Cache: store})
		if err != nil {
			t.Fatal(err)
		}
		repo, computed := Repo{Own: tree, Store: store}, false
		got := Recall(repo, func() []any { return []any{"some"} }, func(own *View, _ func() *View) string {
			computed = true
			read, _ := own.Read("m/read")
			return fmt.Sprint(string(read)+" ", own.Has("z/asked"), own.Select(Selection{"pkg", []string{".go"}}), own.Select(Selection{Endings: []string{".mod"}}))
		})
		all := Recall(repo, func() []any { return []any{"all"} }, func(own *View, _ func() *View) []string { return own.Files() })
		if tree.Close(); got != step.want || computed != step.computes || !slices.Equal(all, tree.Files()) {
			t.Errorf("after %s came or went: %q, computed %v, of %q", step.toggled, got, computed, all)
		}
	}
}
