package source

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"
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
	broken, isRenewed := m.checkWitnesses(d)
	holds := len(m.witnesses) > 0 && len(broken) == 0
	if !holds {
		old := m
		if m, err = old.relist(ctx, d, dir, scope, broken); err != nil {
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

func (m *manifest) relist(ctx context.Context, d *disk, dir string, scope scope, broken []int) (*manifest, error) {
	top, err := d.openTop()
	if err != nil {
		return nil, err
	}
	defer unix.Close(top)
	s := survey{dir: dir, top: top, since: d.now()}
	if relisted := m.relistFolders(ctx, s, d, scope, broken); relisted != nil {
		return relisted, nil
	}
	return listAfresh(ctx, s, d, scope)
}

// listAfresh keeps no witnesses if there is any doubt that git would say the same again.
func listAfresh(ctx context.Context, s survey, d *disk, scope scope) (*manifest, error) {
	inputs, doubt := gitInputs(ctx, s.dir, scope.root)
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
	return s.manifest(t), nil
}

// isUnmoved reports whether the witnesses taken before git ran still have their stamps.
func (s *survey) isUnmoved() bool {
	return !slices.ContainsFunc(s.witnesses, func(w witness) bool {
		present, _, _ := w.look(s.top, time.Time{})
		return present != w.stamp
	})
}

// checkWitnesses returns those that do not hold, and whether the stamp of another was renewed.
func (m *manifest) checkWitnesses(d *disk) (broken []int, isRenewed bool) {
	var mutex sync.Mutex
	since := d.now()
	inBatches(len(m.witnesses), func(batches batches) {
		top, err := d.openTop()
		if err == nil {
			defer unix.Close(top)
		}
		for start, end := range batches {
			for i := start; i < end; i++ {
				w, before := &m.witnesses[i], m.witnesses[i].stamp
				if holds := err == nil && w.holds(d.dir, top, since); !holds || w.stamp != before {
					mutex.Lock()
					if isRenewed = true; !holds {
						broken = append(broken, i)
					}
					mutex.Unlock()
				}
			}
		}
	})
	return broken, isRenewed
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
