package config

import "path/filepath"

// LoadWithin is Load for the work tree that workDir lies in, and looks no higher than its top.
func LoadWithin(workDir string) (*Config, error) {
	at, err := standIn(workDir)
	if err != nil {
		return nil, err
	}
	if file := at.findConfig(); file != "" && contains(at.top, file) {
		return loadFile(at, file, at.show(file))
	}
	for _, dir := range upwards(at.dir) {
		for _, name := range guideNames {
			if file := filepath.Join(dir, name); contains(at.top, file) && isFile(file) {
				if table, err := readRepoMap(at, file); err != nil {
					return nil, err
				} else if table != nil {
					return table.config(), nil
				}
			}
		}
	}
	return nil, ErrNotFound
}
