// Package createos holds the bundled contract of CreateOS Sandbox.
package createos

import _ "embed" // for the contract

// Contract is a surface file.
//
//go:embed createos.json
var Contract []byte
