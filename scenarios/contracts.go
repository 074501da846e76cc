// Package scenarios holds what meshcheck bundles about particular products.
package scenarios

import (
	"embed"
	"io/fs"
)

//go:embed createos/createos.json
var bundled embed.FS

// Contracts returns the bundled surface files, each as NAME.json.
func Contracts() fs.FS {
	contracts, _ := fs.Sub(bundled, "createos") // fails only for an invalid name
	return contracts
}
