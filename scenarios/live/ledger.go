package live

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
)

const ledgerSuffix = ".ledger"

// ledger is a run's file: a header, then a line for each change to a record. Its run holds a lock on it,
// which the system drops however the run ends.
type ledger struct {
	run     string
	file    *os.File
	records []*record
}

type header struct {
	Version int    `json:"version"`
	Account string `json:"account"`
}

func newLedger(dir, account string) (*ledger, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	folder, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	if info, err := folder.Stat(); err != nil || info.Mode().Perm()&0o022 != 0 {
		return nil, fmt.Errorf("others can write to %s, and a ledger says what gets deleted: run chmod 700 on it", dir)
	}
	l := &ledger{run: rand.Text()}
	if l.file, err = os.OpenFile(filepath.Join(dir, l.run+ledgerSuffix), os.O_WRONLY|os.O_APPEND|os.O_CREATE|os.O_EXCL, 0o600); err != nil {
		return nil, err
	}
	// A sweep leaves a file with no header alone, so the lock comes first.
	if err = syscall.Flock(int(l.file.Fd()), syscall.LOCK_EX); err == nil {
		err = l.write(header{1, account})
	}
	if err != nil {
		return nil, errors.Join(err, l.close())
	}
	_ = folder.Sync() // not every file system can
	return l, nil
}

// claimLedger takes over the ledger of a run that has ended. It returns nil for one that is in use, or another account's.
func claimLedger(path, account string) (*ledger, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|syscall.O_NOFOLLOW, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var text []byte
	if err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err == nil {
		text, err = io.ReadAll(file)
	} else if errors.Is(err, syscall.EWOULDBLOCK) {
		err = nil
	}
	first, rest, _ := bytes.Cut(text, []byte("\n"))
	var h header
	if err != nil || json.Unmarshal(first, &h) != nil || h != (header{1, account}) {
		return nil, errors.Join(err, file.Close())
	}
	l := &ledger{file: file}
	for line := range bytes.Lines(rest) {
		r := &record{}
		if json.Unmarshal(line, r) != nil || collections[r.Kind] == "" {
			continue // cut short by the crash
		}
		l.records = append(slices.DeleteFunc(l.records, func(old *record) bool { return old.Seq == r.Seq }), r)
	}
	_, _ = file.WriteString("\n") // ends such a line
	return l, nil
}

func (l *ledger) write(line any) error {
	if err := json.NewEncoder(l.file).Encode(line); err != nil {
		return err
	}
	return l.file.Sync()
}

// add puts a record on the disk. Its create may be sent only if that succeeds.
func (l *ledger) add(r *record) error {
	r.Seq = len(l.records) + 1
	if err := l.write(r); err != nil {
		return err
	}
	l.records = append(l.records, r)
	return nil
}

// settle notes what a create made. If the disk fails here or in forget, the line from add still leads to the resource.
func (l *ledger) settle(r *record, made row) {
	r.ID, r.Name, r.refused, r.suspects = made.text("id"), made.text("name"), false, nil
	_ = l.write(r)
}

func (l *ledger) forget(r *record) {
	if !r.Gone {
		r.Gone = true
		_ = l.write(r)
	}
}

// close hands the suspects over to the user, and removes the file unless something else in it may still exist.
func (l *ledger) close() (errs error) {
	defer l.file.Close()
	for _, r := range l.records {
		for _, suspect := range r.suspects {
			errs = errors.Join(errs, fmt.Errorf("%s appeared after a create that got no reply, but may be someone else's: remove it yourself if it is not", suspect))
			l.forget(r)
		}
	}
	if slices.ContainsFunc(l.records, func(r *record) bool { return !r.Gone }) {
		return errs
	}
	if err := os.Remove(l.file.Name()); !errors.Is(err, fs.ErrNotExist) {
		return errors.Join(errs, err)
	}
	return errs
}
