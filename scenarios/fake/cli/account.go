package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/meshcheck/meshcheck/scenarios/client"
)

const version = "v0.0.0-fake"

// readDotenv reads the plain KEY=VALUE lines of a file.
func readDotenv(path string) map[string]string {
	text, _ := os.ReadFile(path)
	variables := map[string]string{}
	for line := range strings.Lines(string(text)) {
		if name, value, ok := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "="); ok {
			variables[strings.TrimSpace(name)] = strings.Trim(strings.TrimSpace(value), `"'`)
		}
	}
	return variables
}

func (r *run) env(name string) string {
	if value := r.Getenv(name); value != "" {
		return value
	}
	return r.dotenv[name]
}

// inHome is a path below the home folder. It is empty, and so opens nothing, if HOME is not set.
func (r *run) inHome(parts ...string) string {
	if r.Getenv("HOME") == "" {
		return ""
	}
	return filepath.Join(r.Getenv("HOME"), filepath.Join(parts...))
}

// credential returns the header that signs the caller in, or nil.
func (r *run) credential() http.Header {
	if key := r.global("api-key", "CREATEOS_API_KEY"); key != "" {
		return http.Header{client.KeyHeader: {key}}
	}
	var session struct {
		AccessToken string `json:"access_token"`
	}
	if text, _ := os.ReadFile(r.inHome(".createos", ".oauth")); json.Unmarshal(text, &session) == nil && session.AccessToken != "" {
		return http.Header{"X-Access-Token": {session.AccessToken}}
	}
	if text, _ := os.ReadFile(r.inHome(".createos", ".token")); strings.TrimSpace(string(text)) != "" {
		return http.Header{client.KeyHeader: {strings.TrimSpace(string(text))}}
	}
	return nil
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || (err == nil && address.IsLoopback())
}

// connect returns a client of the API that a global flag points to, which must be on this machine.
func (r *run) connect(flag, variable string) (*client.Client, error) {
	base := r.global(flag, variable)
	if parsed, err := url.Parse(base); err != nil || !isLoopback(parsed.Hostname()) {
		return nil, fmt.Errorf("the fake %s talks to loopback only, and has no default host: set %s, or run it under `meshcheck fake --`", Name, variable)
	}
	api, err := client.New(base, "")
	if err != nil {
		return nil, err
	}
	api.Header = r.credential()
	api.Header.Set("User-Agent", "createos-cli/"+version)
	return api, nil
}

func writePrivate(path string, content []byte) error {
	if path == "" {
		return errors.New("HOME is not set")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o600)
}

func (r *run) login() error {
	if r.text("token") == "" {
		return errors.New("there is no terminal to sign in on: pass --token")
	}
	return r.succeed(writePrivate(r.inHome(".createos", ".token"), []byte(r.text("token"))), "Signed in.")
}

func (r *run) logout() error {
	for _, name := range []string{".token", ".oauth"} {
		if err := os.Remove(r.inHome(".createos", name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return r.succeed(nil, "Signed out.")
}

func (r *run) version() error {
	r.printf("CreateOS CLI, faked by meshcheck\n\n  Version:  %s\n  Channel:  stable\n  Commit:   none", version)
	return nil
}

func (r *run) whoami() error {
	api, err := r.connect("api-url", "CREATEOS_API_URL")
	if err != nil {
		return err
	}
	defer api.Close()
	user, err := client.Get[struct{ ID, Email string }](r.ctx, api, "/v1/users/me")
	if err != nil {
		return err
	}
	return r.table(cells("Email:", user.Email), cells("ID:", user.ID))
}
