package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

var (
	privateFolders = []string{".ssh", ".gnupg", ".aws", ".config", ".docker", ".kube", ".gcloud", ".azure"}
	systemFolders  = []string{"", "etc", "usr", "bin", "sbin", "lib", "lib64", "boot", "proc", "sys", "dev", "run"}
)

const syncInterval = 500 * time.Millisecond

// sync makes the real command's checks. It then copies files over the API, where the real one runs Mutagen over SSH.
func (r *run) sync() error {
	t, err := r.resolveRunning(r.arg(0))
	if err != nil {
		return err
	}
	local, err := r.syncSource()
	if err != nil {
		return err
	}
	m := &mirror{run: r, target: t, remote: path.Clean(r.text("remote")), mode: cmp.Or(strings.ToLower(r.text("mode")), twoWay), excluded: r.items("exclude"), agreed: tree{}}
	if top, _, _ := strings.Cut(m.remote[1:], "/"); !path.IsAbs(m.remote) || slices.Contains(systemFolders, top) {
		return fmt.Errorf("--remote must be an absolute path outside the system's folders, not %q", r.text("remote"))
	}
	if !slices.Contains([]string{twoWay, oneWay, replica}, m.mode) {
		return fmt.Errorf("--mode %q: give %s, %s or %s", m.mode, twoWay, oneWay, replica)
	}
	if !r.on("no-ignore-vcs") {
		m.excluded = append(m.excluded, ".git", ".hg", ".svn", ".bzr", "_darcs")
	}
	if err := r.authorize(t); err != nil {
		return err
	}
	if m.local, err = os.OpenRoot(local); err != nil {
		return err
	}
	defer m.local.Close()
	defer r.untilSignal()()
	if err := m.reconcile(); err != nil && r.ctx.Err() == nil {
		return err
	}
	if !r.on("quiet") {
		_ = r.succeed(nil, "Sync running. Press Ctrl+C to stop.")
	}
	for {
		select {
		case <-r.ctx.Done():
			return nil
		case <-time.After(syncInterval):
			_ = m.reconcile() // a later round makes up for a failed one
		}
	}
}

func (r *run) syncSource() (string, error) {
	local, home := r.text("local"), r.inHome()
	if local == "" || r.text("remote") == "" {
		return "", errors.New("--local and --remote are required")
	}
	if local == "~" || strings.HasPrefix(local, "~/") {
		local = home + local[1:]
	}
	local, err := filepath.Abs(local)
	if err != nil {
		return "", err
	}
	inside, isInHome := strings.CutPrefix(local, home+"/")
	if isInHome = isInHome && home != ""; local == home || (!isInHome && !strings.HasPrefix(local+"/", "/tmp/")) {
		return "", fmt.Errorf("--local must be a folder under $HOME or /tmp, not %s", local)
	}
	if top, _, _ := strings.Cut(inside, "/"); isInHome && slices.Contains(privateFolders, top) && !r.on("force") {
		return "", fmt.Errorf("%s may hold credentials; --force syncs it even so", local)
	}
	if info, err := os.Stat(local); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a directory", local)
	}
	return local, nil
}

// authorize puts the caller's public key into the sandbox, which takes --yes if it is new there.
func (r *run) authorize(t target) error {
	identities := r.items("identity")
	if len(identities) == 0 {
		identities = []string{r.inHome(".ssh", "id_ed25519"), r.inHome(".ssh", "id_rsa"), r.inHome(".ssh", "id_ecdsa")}
	}
	for _, identity := range identities {
		text, err := os.ReadFile(identity + ".pub")
		if _, statErr := os.Stat(identity); err != nil || statErr != nil {
			continue
		}
		const authorized = "/root/.ssh/authorized_keys"
		known, err := r.script(t, `cat "$1" 2>/dev/null || true`, authorized)
		key := strings.TrimSpace(string(text))
		if err != nil || strings.Contains(known, key) {
			return err
		}
		if !r.on("yes") {
			return errors.New("the sandbox does not know your SSH key: pass --yes to install it")
		}
		return r.api.Upload(r.ctx, t.id, authorized, strings.NewReader(withNewline(known)+key+"\n"))
	}
	return errors.New("no SSH key pair was found: pass --identity")
}
