package mesh

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/meshcheck/meshcheck/leakguard"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/memo"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// isPublished reports whether a public repo's default branch has a name with that key.
func (f *fence) isPublished(ctx context.Context, key string) bool {
	if f.published == nil {
		f.published, f.isKnown = map[*member][]byte{}, map[string]bool{}
	}
	if _, wasAsked := f.isKnown[key]; !wasAsked {
		f.isKnown[key] = slices.ContainsFunc(f.members, func(row *member) bool {
			if row.Visibility != config.Public || row.Path+row.URL == "" || f.rowsOf(row)[0] != row {
				return false
			}
			if _, isRead := f.published[row]; !isRead {
				f.published[row] = f.publishedBy(ctx, row)
			}
			return bytes.Contains(f.published[row], []byte("\n"+key+"\n"))
		})
	}
	return f.isKnown[key]
}

// publishedBy lists the keys of the names on a row's default branch, each between line breaks.
func (f *fence) publishedBy(ctx context.Context, row *member) (listed []byte) {
	f.onPublicBranch(ctx, row, nil, func(b publicBranch) {
		entry := memo.Digest("published", b.spec.Dir, b.spec.Ref, f.foldersIn(row, true), f.foldersIn(row, false))
		if listed = b.spec.Cache.Get(string(entry[:])); listed != nil {
			return
		}
		var mutex sync.Mutex
		seen := map[string]bool{}
		listed = []byte("\n")
		isWhole := b.read(ctx, nil, func(_ string, content []byte) {
			if leakguard.IsBinary(content) {
				return
			}
			keys := keysIn(string(source.Decode(content)))
			mutex.Lock()
			defer mutex.Unlock()
			for key := range keys {
				if !seen[key] {
					seen[strings.Clone(key)] = true // or each key would keep its file in memory
					listed = append(append(listed, key...), '\n')
				}
			}
		})
		if isWhole {
			b.spec.Cache.Put(string(entry[:]), listed)
		}
	})
	return listed
}
