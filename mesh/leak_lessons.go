package mesh

import (
	"bytes"
	"fmt"
	"path"
	"strings"
	"sync"

	"github.com/meshcheck/meshcheck/leakguard"
	"github.com/meshcheck/meshcheck/mesh/cache"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// A course is some files of a private repo, for the guard to learn.
type course struct {
	repo  string
	tree  *source.Tree
	skips func(file string) bool
	// descriptions are the documents that describe the API, each with the lines at which its internal endpoints start.
	descriptions map[string][]int
}

// learn teaches the guard every file. What the store has under the key is not read again while its file is unchanged.
func learn(private *leakguard.Private, courses []course, store *cache.Store, key string) {
	versions := map[string]string{}
	for _, c := range courses {
		if !c.tree.IsCached() {
			store = nil
			break
		}
		for i, file := range c.tree.Files() {
			if !c.skips(file) {
				versions[c.repo+"/"+file] = c.versionOf(i, file)
			}
		}
	}
	known, isStale := restore(private, store, key, versions)
	var mutex sync.Mutex
	for _, c := range courses {
		var due []string
		for _, file := range c.tree.Files() {
			if !known[c.repo+"/"+file] && !c.skips(file) {
				due = append(due, file)
			}
		}
		c.tree.Scan(due, func(file string, text []byte, err error) {
			if err == nil {
				c.teach(private, file, text)
				return
			}
			mutex.Lock()
			defer mutex.Unlock()
			delete(versions, c.repo+"/"+file)
		})
	}
	if store != nil && (isStale || len(versions) > len(known)) {
		var listed bytes.Buffer
		for file, version := range versions {
			listed.WriteString(file + "\x00" + version + "\x00")
		}
		store.PutParts(key, [][]byte{listed.Bytes(), private.Save()})
	}
}

func (c course) versionOf(i int, file string) string {
	id := c.tree.ID(i)
	if lines, isDescription := c.descriptions[file]; isDescription {
		return fmt.Sprintf("%x %v", id, lines)
	}
	return fmt.Sprintf("%x", id)
}

// restore returns the files that were kept at these versions, and says whether any others were.
func restore(private *leakguard.Private, store *cache.Store, key string, versions map[string]string) (known map[string]bool, isStale bool) {
	parts := store.OpenParts(key, 2)
	defer parts.Close()
	listed, saved := parts.Read(0, nil), parts.Read(1, nil)
	if listed == nil || saved == nil {
		return nil, false
	}
	known = make(map[string]bool, len(versions))
	for records := strings.Split(string(listed), "\x00"); len(records) > 1; records = records[2:] {
		if versions[records[0]] == records[1] {
			known[records[0]] = true
		} else {
			isStale = true
		}
	}
	private.Restore(saved, func(file string) bool { return known[file] })
	return known, isStale
}

func (c course) teach(private *leakguard.Private, file string, text []byte) {
	if internalLines, isDescription := c.descriptions[file]; isDescription {
		var shared []byte
		shared, text = splitDescription(text, internalLines)
		private.DescribeFrom(c.repo, file, shared)
	}
	if path.Base(file) != config.PrivateFile {
		private.Learn(c.repo, file, text)
	}
}
