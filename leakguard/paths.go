package leakguard

import (
	"iter"
	"slices"
	"strings"
)

// systemFolders are where a server keeps what belongs to a program, the deeper before the shallower.
var systemFolders = []string{"/var/lib/", "/var/log/", "/var/run/", "/var/cache/", "/var/spool/", "/usr/local/etc/", "/etc/", "/opt/", "/srv/", "/run/", "/mnt/", "/data/"}

// Accounts that an image, a host of CI or an example has.
var commonAccounts = wordSet(`alice bob carol john jane joe doe johndoe janedoe jdoe admin administrator root ubuntu debian ec2-user centos pi vagrant runner runneradmin runner~1 circleci travis jenkins
build builder ci node nonroot nobody app appuser dev developer vscode codespace coder gitpod jovyan linuxbrew git docker sandbox agent guest shared public default all www web deploy worker service project`)

// Folders of software that many servers run.
var commonFolders = wordSet(`apt apk dpkg yum pki ssl ssh systemd default profile.d sudoers.d cron.d init.d sysctl.d security pam.d udev modprobe.d logrotate.d sysconfig netplan network
hosts hostname passwd group shadow resolv.conf os-release machine-id localtime timezone fstab mtab environment profile sudoers mime.types ca-certificates bash_completion.d alternatives
docker docker.sock containerd containers kubelet kubernetes rancher cni nginx apache2 httpd caddy traefik haproxy letsencrypt postgresql mysql redis mongodb prometheus grafana wireguard
homebrew local secrets lock user journal syslog messages cloud hostedtoolcache conda venv c d`)

// hostPaths finds a person's home folder, and the folders that a server keeps for a private repo's program.
func (g *Guard) hostPaths(t *text) (found []Match) {
	add := func(start, end int, what string) {
		found = append(found, Match{Rule: HostPath, What: what, start: start, end: end})
	}
	for _, homes := range []string{"/home/", "/users/", `:\users\`, `:\\users\\`} {
		for start := range t.each(homes) {
			name := start + len(homes)
			end := t.while(name, isDotted)
			// In lower case /users/ is a route, and so is /home/ with nothing below it.
			isHome := homes[0] == ':' || (t.startsPath(start) && t.at(end) == '/' && (homes == "/home/" || t.text[start+1] == 'U'))
			if account := t.lower[name:end]; isHome && isLetter(t.at(name)) && !commonAccounts[account] && !isPlaceholder(account) && !isOrdinary(account) {
				add(start, end, "a person's home folder")
			}
		}
	}
	for start, end := range t.systemPaths() {
		folder := t.lower[strings.LastIndexByte(t.lower[:end], '/')+1 : end]
		if first, _, _ := strings.Cut(strings.NewReplacer("_", "-", ".", "-").Replace(folder), "-"); g.own[folder] || g.own[first] {
			add(start, start+len(strings.TrimRight(t.lower[start:t.while(end, isPath)], "./")), "a path on the product's hosts")
		}
	}
	return found
}

// startsPath tells the root of a file system from the middle of a URL or of a relative path.
func (t *text) startsPath(offset int) bool {
	before := t.at(offset - 1)
	return (!isPath(before) && !strings.ContainsRune("}>)]~*", rune(before))) || strings.HasSuffix(t.lower[:offset], "://") || t.at(offset-2) == '\\'
}

// systemPaths yields each path below a system folder, up to the end of its first own name.
func (t *text) systemPaths() iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for start := range t.each("/") {
			at := slices.IndexFunc(systemFolders, func(folder string) bool {
				return t.at(start+1) == folder[1] && strings.HasPrefix(t.lower[start:], folder)
			})
			if at < 0 || !t.startsPath(start) {
				continue
			}
			name := start + len(systemFolders[at])
			if end := name + len(strings.TrimRight(t.lower[name:t.while(name, isDotted)], ".")); end > name && !yield(start, end) {
				return
			}
		}
	}
}
