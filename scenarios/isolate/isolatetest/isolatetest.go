// Package isolatetest helps tests that need namespaces.
package isolatetest

import (
	"os"
	"testing"

	"github.com/meshcheck/meshcheck/scenarios/isolate"
)

// Require skips the test, with the remedy, where there are no namespaces. Under CI=true it fails instead.
func Require(t testing.TB) {
	t.Helper()
	switch err := isolate.Probe(); {
	case err != nil && os.Getenv("CI") == "true":
		t.Fatal(err)
	case err != nil:
		t.Skip(err)
	}
}
