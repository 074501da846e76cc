package github

import (
	"fmt"
	"net/url"
	"strings"
)

// Repo names a repo on GitHub.
type Repo struct{ Owner, Name string }

func (r Repo) String() string { return r.Owner + "/" + r.Name }

// RepoAt returns the repo that a git URL names. One on another host is an error: the token may be
// that host's, and the repo's name is not this one's to know. An API on loopback stands in for any host.
func (c *Client) RepoAt(remote string) (Repo, error) {
	host, path, isSSH := splitRemote(remote)
	parts := strings.Split(strings.TrimSuffix(strings.Trim(path, "/"), ".git"), "/")
	// ssh takes a name of the user's choice for a host, such as github.com-work.
	isAlias := isSSH && (!strings.Contains(host, ".") || strings.HasPrefix(host, c.webHost+"-") || host == "ssh."+c.webHost)
	switch {
	case len(parts) < 2 || !isName(parts[len(parts)-2]) || !isName(parts[len(parts)-1]):
	case isLoopback(c.BaseURL.Hostname()) || (len(parts) == 2 && (isAlias || strings.EqualFold(strings.TrimPrefix(host, "www."), c.webHost))):
		return Repo{parts[len(parts)-2], parts[len(parts)-1]}, nil
	case host != "" && host != c.webHost:
		return Repo{}, fmt.Errorf("it lives on %s, but the API is that of %s; set GITHUB_API_URL, or the repo's url in the config", host, c.webHost)
	}
	return Repo{}, fmt.Errorf("its remote names no repo on GitHub; give it a url in the config, such as https://%s/OWNER/NAME.git", c.webHost)
}

func splitRemote(remote string) (host, path string, isSSH bool) {
	if strings.Contains(remote, "://") {
		parsed, err := url.Parse(remote)
		if err != nil {
			return "", "", false
		}
		return parsed.Hostname(), parsed.Path, strings.Contains(parsed.Scheme, "ssh")
	}
	if host, path, isSSH = strings.Cut(remote, ":"); !isSSH || strings.Contains(host, "/") {
		return "", remote, false
	}
	return host[strings.LastIndex(host, "@")+1:], path, true
}

// isName holds a name to GitHub's alphabet, since go-github puts it into a path as it is.
func isName(name string) bool {
	return strings.Trim(name, ".") != "" && strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789-_.") == ""
}
