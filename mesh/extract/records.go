package extract

import (
	"path"
	"slices"
	"strings"
)

var (
	recordFolders = strings.Fields("proposals rfc rfcs adr adrs brainstorms explorations archive archived")
	// Below these, a folder may be named for a command, such as archive.
	manualFolders = strings.Fields("cli commands reference manual")
)

// isRecord reports whether a page tells what was once proposed, and so is not meant to work today.
func (r *Repo) isRecord(file string) bool {
	folders := strings.Split(path.Dir(file), "/")
	at := slices.IndexFunc(folders, func(folder string) bool {
		return slices.Contains(recordFolders, folder) || slices.Contains(manualFolders, folder)
	})
	if at >= 0 {
		return isPage(file) && slices.Contains(recordFolders, folders[at])
	}
	// A proposal has a folder of its own, with its design and its tasks.
	folder, isProposed := nearest(file, func(folder string) (string, bool) { return folder, r.whole().Has(path.Join(folder, "proposal.md")) })
	return isPage(file) && isProposed && strings.Contains(folder, "/")
}
