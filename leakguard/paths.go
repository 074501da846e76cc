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
build builder ci node nonroot nobody app appuser dev developer vscode codespace coder gitpod jovyan linuxbrew git docker sandbox agent guest shared public default all www web deploy worker service project
www-data postgres gradle maven claude daytona appveyor buildkite-agent gitlab-runner ssm-user azureuser nextjs pptruser pwuser seluser demo first firstname dependabot renovate redacted`)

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
			isWindows := homes[0] == ':' || strings.HasSuffix(t.lower[:start], "/mnt/c")
			isFolder := t.at(end) == '/' || strings.HasSuffix(t.lower[:start], "cd ") || strings.HasSuffix(t.lower[:start], "home=")
			isHome := isWindows || (t.startsPath(start) && isFolder && (homes == "/home/" || t.text[start+1] == 'U'))
			if isHome && isLetter(t.at(name)) && isPerson(strings.TrimRight(t.lower[name:end], ".")) {
				add(start, end, "a person's home folder")
			}
		}
	}
	for start, end := range t.pathsBelow(append([]string{"/root/"}, systemFolders...)) {
		folder := t.lower[strings.LastIndexByte(t.lower[:end], '/')+1 : end]
		if first, _, _ := strings.Cut(strings.NewReplacer("_", "-", ".", "-").Replace(folder), "-"); g.own[folder] || g.own[first] {
			add(start, start+len(strings.TrimRight(t.lower[start:t.while(end, isPath)], "./")), "a path on the product's hosts")
		}
	}
	return found
}

func isPerson(account string) bool {
	first, _, _ := strings.Cut(strings.ReplaceAll(account, "_", "."), ".")
	isMadeUp := isPlaceholder(account) || strings.HasPrefix(account, "your") || strings.HasSuffix(account, "user")
	return !isMadeUp && !commonAccounts[first] && !commonFolders[account] && !isOrdinary(account)
}

// startsPath tells the root of a file system from the middle of a URL or of a relative path.
func (t *text) startsPath(offset int) bool {
	before := t.at(offset - 1)
	return (!isPath(before) && strings.IndexByte("}>)]~*", before) < 0) || strings.HasSuffix(t.lower[:offset], "://") || t.at(offset-2) == '\\'
}

// systemPaths yields each path below a system folder, up to the end of its first own name.
func (t *text) systemPaths() iter.Seq2[int, int] { return t.pathsBelow(systemFolders) }

func (t *text) pathsBelow(folders []string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for start := range t.each("/") {
			if !t.startsPath(start) {
				continue
			}
			at := slices.IndexFunc(folders, func(folder string) bool {
				return t.at(start+1) == folder[1] && strings.HasPrefix(t.lower[start:], folder)
			})
			if at < 0 {
				continue
			}
			if name := start + len(folders[at]); t.nameEnd(name) > name && !yield(start, t.nameEnd(name)) {
				return
			}
		}
	}
}

func (t *text) nameEnd(start int) int {
	return start + len(strings.TrimRight(t.lower[start:t.while(start, isDotted)], "."))
}

// deeper yields the end of a name in a path, and then those of the next few.
func (t *text) deeper(end int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for depth := 0; depth < 3 && yield(end) && t.at(end) == '/' && t.nameEnd(end+1) > end+1; depth++ {
			end = t.nameEnd(end + 1)
		}
	}
}
