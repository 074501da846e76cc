package source

import (
	"slices"
	"strings"
	"testing"
)

func TestTooManyFilesAreRefused(t *testing.T) {
	_, err := scope{}.limit(slices.Repeat([]string{"a"}, maxFiles+1))
	if err == nil || !strings.Contains(err.Error(), "2000001 files, and the limit is 2000000") {
		t.Errorf("got %v", err)
	}
}
