package calls

import (
	"cmp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// curl's options that take a value, by what they say about the method.
var (
	curlMethods = map[string]string{
		"-d": "POST", "--data": "POST", "--data-raw": "POST", "--data-binary": "POST", "--data-urlencode": "POST", "--data-ascii": "POST",
		"--json": "POST", "-F": "POST", "--form": "POST", "--form-string": "POST", "-T": "PUT", "--upload-file": "PUT",
	}
	curlValued = strings.Fields(`-X --request -H --header -o --output -u --user -A --user-agent -b --cookie -c --cookie-jar -e --referer
		-m --max-time -w --write-out -x --proxy -K --config -D --dump-header -E --cert --key --cacert --connect-timeout --retry
		--retry-delay --retry-max-time --resolve --unix-socket --oauth2-bearer --url-query -r --range --output-dir`)
)

func (f *Finder) curl(args []word, c *eval.Call) {
	if len(f.target.Resources) == 0 {
		return
	}
	var explicit, forced, implied string
	var urls []*eval.Text
	for i := 0; i < len(args); i++ {
		text := args[i].String()
		if !strings.HasPrefix(text, "-") {
			if args[i].spread && text == fact.Hole {
				implied = cmp.Or(implied, "?") // may hold -X or -d
			}
			urls = append(urls, args[i].Text)
			continue
		}
		option, value := splitCurlOption(text, &forced)
		if curlMethods[option] == "" && !slices.Contains(curlValued, option) {
			continue
		}
		if value == "" && i+1 < len(args) {
			i++
			value = args[i].String()
		}
		if option == "-X" || option == "--request" {
			explicit = value
		}
		implied = cmp.Or(curlMethods[option], implied)
	}
	method := cmp.Or(explicit, forced, implied, "GET")
	for _, url := range urls {
		if strings.Contains(url.String(), "/") {
			f.send(eval.Concat(eval.Literal(method+" ", c.Place), url), c)
		}
	}
}

// splitCurlOption returns the last option of -sSXPOST and its value, and notes -G and -I.
func splitCurlOption(text string, forced *string) (option, value string) {
	options := []string{text}
	if !strings.HasPrefix(text, "--") {
		options = nil
		for i := 1; i < len(text) && value == ""; i++ {
			option = "-" + text[i:i+1]
			if options = append(options, option); curlMethods[option] != "" || slices.Contains(curlValued, option) {
				value = text[i+1:]
			}
		}
	}
	for _, option = range options {
		switch option {
		case "-G", "--get":
			*forced = "GET"
		case "-I", "--head":
			*forced = "HEAD"
		}
	}
	return option, value
}
