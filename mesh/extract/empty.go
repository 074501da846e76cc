package extract

import "io/fs"

// Empty is a repo with no files.
func Empty() *Repo { return New(noFiles{}, func() Files { return noFiles{} }) }

type noFiles struct{}

func (noFiles) Files() []string                            { return nil }
func (noFiles) Has(string) bool                            { return false }
func (noFiles) Read(string) ([]byte, error)                { return nil, fs.ErrNotExist }
func (noFiles) Scan([]string, func(string, []byte, error)) {}
