package extract

import (
	"strings"
	"testing"
)

func TestWhichFilesOnlyMention(t *testing.T) {
	for want, files := range map[bool]string{
		true: `vendor/a.go a/node_modules/b/c.md .venv/x.py a/testdata/b tests/a.sh a/dist/b.js a_test.go a.test.tsx b/a-spec.mjs a.min.js a.d.ts
			test_a.py a/tests.py conftest.py a/pnpm-lock.yaml CHANGELOG.md docs/Release-Notes/1.md history.MD a/NEWS.txt a/migration_guide.mdx a/whats-new.md`,
		false: `vendor avendor/a.go a/vendor.go tests/README.md latest/a.go a_test.rb attest.go a.d.yaml test_a.go mytest_a.py
			docs/history.md changelog.go renewal.md dist`,
	} {
		for file := range strings.FieldsSeq(files) {
			if onlyMentions(file) != want {
				t.Errorf("onlyMentions(%q) is not %v", file, want)
			}
		}
	}
}
