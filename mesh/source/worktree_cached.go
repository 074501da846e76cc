package source

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// indexKey names the manifest of one scope of a work tree, or of one version of its repo.
func indexKey(dir string, scope scope, version ...string) string {
	return strings.Join(slices.Concat([]string{"index", dir, scope.root}, scope.excludes, []string{""}, version), "\x00")
}

func workTreeKey(dir string, scope scope) string { return indexKey(dir, scope, gitSettings()...) }

func realPath(dir string) (string, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil || filepath.IsAbs(dir) {
		return dir, err
	}
	workDir, err := unix.Getwd() // unlike $PWD, it has no symlinks
	return filepath.Join(workDir, dir), err
}

// openCachedWorkTree runs git only if a witness has changed, and reads only the files whose stamps have.
func openCachedWorkTree(ctx context.Context, s Spec, scope scope) (*Tree, error) {
	dir, err := realPath(s.Dir)
	if err != nil {
		return openWorkTree(ctx, s.Dir, scope)
	}
	d, key := &disk{dir: s.Dir, now: s.now}, workTreeKey(dir, scope)
	m := loadManifest(s.Cache, key)
	holds, isRenewed := m.witnessesHold(d)
	if !holds {
		old := m
		if m, err = listAfresh(ctx, d, dir, scope); err != nil {
			return nil, err
		}
		m.inherit(old)
	}
	d.known = m.pointers
	x := &index{manifest: m, cache: s.Cache, key: key, store: d, progress: s.Progress}
	if isChanged := x.update(ctx, m.touched(d)); isChanged || isRenewed || !holds {
		x.save()
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	d.verify = x.verify
	return &Tree{Commit: m.commit, Date: m.date, files: m.files, store: d, index: x}, nil
}

func listAfresh(ctx context.Context, d *disk, dir string, scope scope) (*manifest, error) {
	top, err := d.openTop()
	if err != nil {
		return nil, err
	}
	defer unix.Close(top)
	s := survey{dir: dir, top: top, since: d.now()}
	inputs, doubt := gitInputs(ctx, dir, scope.root)
	s.files(inputs...)
	listed, err := listWorkTree(ctx, d.dir, scope.root)
	if err != nil {
		return nil, err
	}
	s.run, s.hasListed = listed.run, foldersOf(listed.paths)
	t, err := listed.tree(d, scope)
	if err != nil {
		return nil, err
	}
	if s.pointers, err = d.findPointers(); cmp.Or(err, doubt, listed.doubt, ctx.Err()) == nil && s.isUnmoved() {
		s.folders(ctx, scope.root)
	} else {
		s.witnesses = nil
	}
	return &manifest{
		commit: t.Commit, date: t.Date, files: t.files, pointers: s.pointers, digest: listingDigest(t.files, s.pointers), witnesses: s.witnesses,
	}, nil
}

// isUnmoved reports whether the witnesses taken before git ran still have their stamps.
func (s *survey) isUnmoved() bool {
	return !slices.ContainsFunc(s.witnesses, func(w witness) bool {
		present, _, _ := w.look(s.top, time.Time{})
		return present != w.stamp
	})
}

// witnessesHold also reports whether a stamp was renewed. A listing with no witnesses does not hold.
func (m *manifest) witnessesHold(d *disk) (holds, isRenewed bool) {
	var isBroken, renewed atomic.Bool
	since := d.now()
	inBatches(len(m.witnesses), func(batches batches) {
		top, err := d.openTop()
		if err != nil {
			isBroken.Store(true)
			return
		}
		defer unix.Close(top)
		for start, end := range batches {
			for i := start; i < end && !isBroken.Load(); i++ {
				w := &m.witnesses[i]
				if before := w.stamp; !w.holds(d.dir, top, since) {
					isBroken.Store(true)
				} else if w.stamp != before {
					renewed.Store(true)
				}
			}
		}
	})
	return len(m.witnesses) > 0 && !isBroken.Load(), renewed.Load()
}

// touched returns the files that may differ from their entries. Their folders are
// known to be no symlinks, so whole paths will do, which is quicker than a cursor.
func (m *manifest) touched(d *disk) []int {
	isSame := make([]bool, len(m.files))
	inBatches(len(m.files), func(batches batches) {
		top, err := d.openTop()
		if err != nil {
			return
		}
		defer unix.Close(top)
		var stat unix.Stat_t
		for start, end := range batches {
			for i := start; i < end; i++ {
				isSame[i] = statAt(top, m.files[i], &stat, unix.AT_SYMLINK_NOFOLLOW) == nil && stampOf(&stat) == m.entry(i).stamp()
			}
		}
	})
	var due []int
	for i, same := range isSame {
		if !same || m.entry(i).place().segment == unindexed {
			due = append(due, i)
		}
	}
	return due
}
