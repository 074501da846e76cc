package scenarios

import (
	"bytes"
	"io/fs"
	"testing"

	"github.com/meshcheck/meshcheck/mesh/contract"
)

func TestBundledContractsAreAsSurfaceWritesThem(t *testing.T) {
	names, _ := fs.Glob(Contracts(), "*.json")
	if len(names) == 0 {
		t.Fatal("no contract is bundled")
	}
	for _, name := range names {
		text, _ := fs.ReadFile(Contracts(), name)
		surface, err := contract.Read(name, text)
		if err != nil {
			t.Fatal(err)
		}
		var written bytes.Buffer
		if err := surface.Write(&written); err != nil || !bytes.Equal(written.Bytes(), text) {
			t.Errorf("%s differs from what is written for it (%v)", name, err)
		}
	}
}
