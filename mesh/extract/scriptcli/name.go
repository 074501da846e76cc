package scriptcli

import (
	"path"
	"slices"
	"strings"
)

// anyProgram lists what the function, the file or the folder of any program may be called, though nobody runs it so.
var anyProgram = strings.Fields("cli main app run index __main__ __init__ program command commands cmd parser args options src lib bin scripts tools .")

func isProgramName(name string) bool {
	return name != "" && !strings.Contains(name, " ") && !slices.Contains(anyProgram, name)
}

// nameOfScript is what a program that nothing names is run by: acme for acme.py, bin/acme.js and acme/__main__.py. It may be "".
func nameOfScript(file string) string {
	folder, name := path.Dir(file), strings.TrimSuffix(path.Base(file), path.Ext(file))
	if path.Ext(file) == ".py" && !isProgramName(name) {
		folder, name = path.Dir(folder), path.Base(folder)
	}
	if isProgramName(name) && slices.Contains([]string{".", "bin", "src"}, folder) {
		return name
	}
	return ""
}
