package manifests

import (
	"cmp"
	"path"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/data"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Concerns reports whether a fault of a marketplace bears on the plugin in a folder: it does unless it lies in the entry of another.
func Concerns(marketplace string, text []byte, defect fact.Defect, folder string) bool {
	root := path.Dir(path.Dir(marketplace))
	if path.Base(root) == ".agents" {
		root = path.Dir(root)
	}
	if root != "." && !strings.HasPrefix(folder, root+"/") {
		return false
	}
	for _, market := range data.ParseJSON(text).Documents {
		for _, entry := range market.Get("plugins").All() {
			if defect.Place.File == marketplace && holds(entry, defect.Place) {
				source := entry.Get("source")
				return path.Base(cmp.Or(source.Get("path"), source).String()) == path.Base(folder)
			}
		}
	}
	return defect.Place.File == marketplace || strings.HasPrefix(defect.Place.File, folder+"/")
}

func holds(n *data.Node, place fact.Place) bool {
	for _, at := range []fact.Place{n.Place, n.KeyPlace} {
		if at.File = place.File; at == place {
			return true
		}
	}
	for _, kid := range n.Kids {
		if holds(kid, place) {
			return true
		}
	}
	return false
}
