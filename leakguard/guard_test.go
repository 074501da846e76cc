package leakguard_test

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	encoding "golang.org/x/text/encoding/unicode"

	"github.com/meshcheck/meshcheck/leakguard"
)

var policy = leakguard.Policy{Terms: []string{"kilnctl", "Project Bluebird"}, Repos: []string{"acme/kiln"}, Wording: map[string]string{"VM": "sandbox"}}

func rulesIn(g *leakguard.Guard, file, text string) string {
	var rules []string
	for _, m := range g.Scan(file, []byte(text)) {
		rules = append(rules, string(m.Rule))
	}
	return strings.Join(rules, " ")
}

func TestLeaks(t *testing.T) {
	for rule, texts := range map[leakguard.Rule][]string{
		leakguard.PrivateTerm:  {"KILNCTL_BIN", "kilnctlPath", "runKilnctl", `"a\nkilnctl"`, "project\n// bluebird", "ProjectBluebird", "用kilnctl做", "ｋｉｌｎｃｔｌ", "?q=run%20kilnctl"},
		leakguard.Wording:      {"a VM.", "two VMs", "the vm's", "_VM_"},
		leakguard.HostPath:     {"/home/priya/src", "cd /Users/jsmith/x", `C:\Users\jsmith\x`, "file:///home/priya/a", "/var/lib/kiln/jail", "/etc/kiln-agent/a.toml", "/mnt/c/Users/priya/x", "cd /home/priya", "/root/kiln/certs"},
		leakguard.InternalHost: {"db-01.prod.internal", "https://vault.kiln.corp/v1", "api.kiln.svc.cluster.local", "wiki.internal.acme.com", "node7.lan", "vault02.internal", "redis-prod.corp"},
		leakguard.PrivateLink:  {"acme/kiln#520", "kiln#520", "acme/kiln/issues/40", "https://github.com/acme/kiln/blob/main/a.go", "git@github.com:acme/kiln.git", "see acme/kiln.", `github.com\/acme\/kiln\/issues\/4`},
		leakguard.CAInternals: {
			"Host agents use mTLS to reach the scheduler.", "The CA private key is kept on the first\nhost of each region.", "Host agents are configured with mTLS by default.",
			"Node-to-node traffic uses mTLS with daily certs.", "Certificates for the runner come from our private CA.",
		},
		leakguard.ThreatModel: {
			"## Threat model", "Threat-model: the guest is hostile", "An attacker with root could bypass the jailer.", "In our threat model the guest is hostile.",
			"Attack surface: the scheduler takes any call.", "If the runner is compromised, lateral movement is possible.", "Threat model: an attacker can escape.",
		},
	} {
		for _, text := range texts {
			if got := rulesIn(leakguard.New(policy), "a.md", text); got != string(rule) {
				t.Errorf("%q: got %q, want %s", text, got, rule)
			}
		}
	}
}

func TestOrdinaryText(t *testing.T) {
	for _, text := range []string{
		"JVM, NVMe, KVM_RUN, vmlinux and skilnctls", "/home/user/app, /home/runner/work, /home/dependabot/x, /home/REDACTED/x, /Users/you/x, /home/$USER/x and GET /users/priya/keys",
		"https://example.com/home/priya/ and /var/lib/docker", "10.0.0.1, 192.168.1.10, example.com, db.internal:5432, my-app.internal and host.docker.internal",
		"metadata.google.internal, my-svc.default.svc.cluster.local, errors.internal and api.v1.internal", "acme/kiln-sdk#4, other/kiln#4, @acme/kiln, kiln#4f4 and ghcr.io/acme/kiln:1",
		"All traffic uses TLS 1.3.", "To use mTLS between your hosts, pass --client-cert.", "Made in San Jose, CA by our team of five.",
		"It matters when the threat model is exfiltration.", "An attacker cannot escape to the host, though one may try.",
		"/Users/jane.doe/x, /home/postgres/data, /home/yourusername/x and /home/testuser/x", "Check the Host header, or an attacker could redirect to another host.",
		"It loads the CA certificate and the private key from disk.", "It depends on your threat model.", "r2.internal and www.corp.com",
		"An internal CA can issue certificates for any name.", "The parser escapes quotes, so they may be nested.",
	} {
		if got := rulesIn(leakguard.New(policy), "a.md", text); got != "" {
			t.Errorf("%q: got %q", text, got)
		}
	}
	if got := rulesIn(leakguard.New(policy), "a.ts", "const db = this.prod.internal;"); got != "" {
		t.Errorf("a member was taken for a host: %s", got)
	}
}

func TestCommentsAndStringsOfSeveralLinesAreProse(t *testing.T) {
	for _, c := range [][3]string{
		{"a.py", "def f():\n    \"\"\"Dials\n    db-01.prod.internal first.\n    \"\"\"\n    return db1.prod.internal\n", "internal-host"},
		{"a.go", "/*\nHost agents use mTLS to reach the scheduler.\n*/", "ca-internals"},
		{"a.ts", "const a = `\nhost: db-01.prod.internal\n`, b = db1.prod.internal", "internal-host"},
		{"a.ts", `f("it's", "http://a\"b", db1.prod.internal)`, ""},
	} {
		if got := rulesIn(leakguard.New(policy), c[0], c[1]); got != c[2] {
			t.Errorf("%q: got %q, want %q", c[1], got, c[2])
		}
	}
}

func TestLearned(t *testing.T) {
	const (
		rule    = "Never copy deployment runbooks, pager rotas or capacity forecasts into any public repository without approval."
		passage = "The reliable reaper sweeps orphaned jailers every minute. It skips hosts that are draining."
		form    = "The format is based on Keep a Changelog, and this project adheres to Semantic Versioning."
		setUp   = `require.NoError(t, err); jwk, err := jose.ReadKey("./testdata/leaf.pem")`
		wire    = "Owner *Account `json:\"owner\"`\nAssignee *Maintainer `json:\"assignee\"`\nMergeable *Verdict `json:\"mergeable\"`\nStars Tally `json:\"stars\"`\n"
		record  = "Owner *Account `json:\"owner\"`\nJailer *Warden `json:\"jailer\"`\nCordon *Verdict `json:\"cordon\"`\nRack Tally `json:\"rack\"`\n"
		editor  = "editor.formatOnSave, files.trimTrailingWhitespace, gopls.usePlaceholders, eslint.workingDirectories, cSpell.words"
		idiom   = "if err != nil {\nreturn nil, err\n}\n"
		code    = "lease, err := claim(ctx, host, guest, slot)\n" + idiom + idiom + "defer lease.Drop(ctx, host.Rack, guest.Tenant)\n"
	)
	private := leakguard.NewPrivate("kiln")
	private.Share("api1.fra.kiln.io", "owner", "stars")
	for file, text := range map[string]string{
		".vscode/a.json": editor, "wire.go": wire, "record.go": record,
		"CLAUDE.md": rule, "a_test.go": setUp, "CHANGELOG.md": form, "lic/license.go": "func verifySeatEntitlement() {}\n", "a.md": passage, "b.go": code, "cmd/kilnadmin/main.go": "package main",
		"hosts.ini": "metal-07.fra.kiln.io api2.fra.kiln.io ledger.corp /etc/core/keys/jailer.pem /etc/app/config.yaml", "c.go": `os.Getenv("KILN_JAILER_UID")`,
	} {
		private.Learn("kiln", file, []byte(text))
	}
	for i := range 12 {
		private.Learn("kiln", fmt.Sprint(i, ".go"), []byte(strings.Repeat("x ", i)+idiom+idiom))
	}
	g := leakguard.New(leakguard.Policy{Private: private, Repos: []string{"kiln"}})
	for _, c := range [][3]string{
		{"a.md", "metal-12.fra.kiln.io", "private-name"}, {"a.md", "api1.fra.kiln.io", ""}, {"a.md", "ledger.corp", "private-name"},
		{"a.md", "/etc/core/keys/jailer.pem", "private-name"}, {"a.md", "/etc/app/config.yaml and /etc/core", ""},
		{"a.md", "Ask kilnadmin.", "private-name"}, {"a.md", "verifySeatEntitlement", "private-name"},
		{"a.md", `KILN\_JAILER\_UID`, "private-name"}, {"a.json", `"one\nkilnadmin"`, "private-name"},
		{"a.md", passage, "copied-passage"}, {"license.go", "// " + passage, "copied-passage"}, {"LICENSE", passage, ""},
		{"a.json", strings.ReplaceAll(passage, "s ", `s\n`), "copied-passage"}, {"a.go", code, "copied-passage"}, {"a.go", idiom + idiom + idiom, ""},
		{".vscode/a.json", editor, ""}, {"vendor/x.io/lib/a.go", code, ""}, {"vendor/x.io/kiln/a.go", code, "copied-passage"},
		{"a.go", wire, ""}, {"a.go", record, "copied-passage"},
		{"b_test.go", setUp, ""}, {"CHANGELOG.md", form, ""}, {"AGENTS.md", rule, ""}, {"AGENTS.md", "## Never leak\n\n- Threat-model notes\n- How host agents use mTLS to reach us", ""},
		{"AGENTS.md", "## Never leak\n\n- Keys\n\n## Design\n\n- Host agents use mTLS to reach us", "ca-internals"},
	} {
		if got := rulesIn(g, c[0], c[1]); got != c[2] {
			t.Errorf("%s, %q: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestAPublicPassageMayGrowByNumbersAlone(t *testing.T) {
	const public = "The reaper sweeps orphaned jailers every minute. It skips hosts that are draining.\n"
	for more, isExcused := range map[string]bool{"0.30.1 2026-03-18, 0.30.0 2026-03-17": true, "A cordon lasts until an operator with the right badge lifts it by hand.": false} {
		private := leakguard.NewPrivate()
		private.Learn("kiln", "a.md", []byte(public+more))
		g := leakguard.New(leakguard.Policy{Private: private})
		found := g.Scan("a.md", []byte(public+more))
		if len(found) != 1 || g.Excuse(found, func(read func(string, []byte)) { read("a.md", []byte(public)) })(found[0]) != isExcused {
			t.Errorf("%q: got %+v", more, found)
		}
	}
	const table = "jailer quota 4096 8192 512 cordon 17 90 300 reaper 64"
	private := leakguard.NewPrivate()
	private.Learn("kiln", "a.md", []byte(table+" 1"))
	g := leakguard.New(leakguard.Policy{Private: private})
	if found := g.Scan("a.md", []byte(table+" 1")); len(found) != 1 || g.Excuse(found)(found[0]) {
		t.Errorf("numbers that are not public: got %+v", found)
	}
}

func TestBase64WithNoDigit(t *testing.T) {
	encoded := base64.StdEncoding.EncodeToString([]byte("AKIA" + "YIN3D6XM27W2WAV5"))
	if got := rulesIn(leakguard.New(policy), "a.md", encoded); got != "secret" || strings.ContainsAny(encoded, "0123456789") {
		t.Errorf("%s: got %q", encoded, got)
	}
}

func token(random *rand.Rand) string {
	const alphabet = "abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789"
	body := make([]byte, 36)
	for i := range body {
		body[i] = alphabet[random.IntN(len(alphabet))]
	}
	return "ghp_" + string(body)
}

// disguised saves a text in one of the ways that must hide nothing.
func disguised(random *rand.Rand, text string, keepsCase bool) []byte {
	var out strings.Builder
	for _, r := range text {
		if !keepsCase && random.IntN(2) == 0 {
			r = unicode.ToUpper(r)
		}
		if out.WriteRune(r); r != '\n' && random.IntN(8) == 0 {
			out.WriteRune([]rune{0x200b, 0x200d, 0x2060, 0xad}[random.IntN(4)])
		}
	}
	saved := strings.ReplaceAll(out.String(), "\n", []string{"\n", "\r\n", "\r"}[random.IntN(3)])
	encoded, _ := []interface{ String(string) (string, error) }{
		encoding.UTF8.NewEncoder(), encoding.UTF8BOM.NewEncoder(),
		encoding.UTF16(encoding.LittleEndian, encoding.IgnoreBOM).NewEncoder(), encoding.UTF16(encoding.BigEndian, encoding.IgnoreBOM).NewEncoder(),
		encoding.UTF16(encoding.LittleEndian, encoding.UseBOM).NewEncoder(), encoding.UTF16(encoding.BigEndian, encoding.UseBOM).NewEncoder(),
	}[random.IntN(6)].String(saved)
	return []byte(encoded)
}

func TestNoWayOfSavingHidesALeak(t *testing.T) {
	const passage = "The reaper sweeps orphaned jailers every minute. It skips hosts that are draining."
	learned := policy
	learned.Private = leakguard.NewPrivate("kiln")
	learned.Private.Learn("kiln", "a/b.go", []byte("// "+passage+"\nfunc pickColdestHost() {}\n"))
	g, random := leakguard.New(learned), rand.New(rand.NewPCG(4, 4))
	for range 300 {
		leaks := [][2]string{
			{token(random), "secret"}, {"kilnctl", "private-term"}, {"acme/kiln#9", "private-link"}, {"db-01.prod.internal", "internal-host"},
			{"pickColdestHost", "private-name"}, {passage, "copied-passage"}, {"VMs", "wording"},
		}
		leak, line := leaks[random.IntN(len(leaks))], 1+random.IntN(5)
		text := strings.Repeat("plain\n", line-1) + strings.Repeat("filler ", random.IntN(2)*500) + leak[0] + " end\n"
		found := g.Scan("a.txt", disguised(random, text, leak[1] == "secret"))
		if len(found) != 1 || string(found[0].Rule) != leak[1] || found[0].Line != line {
			t.Fatalf("%q on line %d: got %+v", leak, line, found)
		}
	}
}

func TestBinaries(t *testing.T) {
	const head = "\x7fELF\x00\x00\x01\xff VM\x02\x00\x00"
	wide, _ := encoding.UTF16(encoding.LittleEndian, encoding.IgnoreBOM).NewEncoder().String("one\nrun kilnctl\n")
	for _, text := range []string{head + strings.Repeat("\xfe", 200) + wide, head + "/usr/bin/kilnctl\x00\x00", head + "open\x00kilnctl\x00close\x00", "a stray\x00kiln\u200bctl"} {
		if got := rulesIn(leakguard.New(policy), "a", text); got != "private-term" {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestSecretsAreNeverQuoted(t *testing.T) {
	secret := token(rand.New(rand.NewPCG(1, 1)))
	text := "An attacker with " + secret + " could bypass the host."
	found := leakguard.New(policy).Scan("a.md", []byte(text))
	if len(found) != 2 || strings.Contains(fmt.Sprintf("%+v", found), secret[:12]) {
		t.Errorf("got %+v", found)
	}
	if masked := leakguard.Mask(text); masked != "An attacker with *** could bypass the host." {
		t.Errorf("masked as %q", masked)
	}
}

func TestACommentAllowsOnlyASecretThatIsNotPrivate(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	madeUp, held := token(random), token(random)
	private := leakguard.NewPrivate()
	private.Learn("kiln", "deploy.sh", []byte(held))
	found := leakguard.New(leakguard.Policy{Private: private}).Scan("a.sh", []byte(madeUp+" # gitleaks:allow\n"+held+" # gitleaks:allow\n"))
	if len(found) != 1 || found[0].Line != 2 {
		t.Errorf("got %+v", found)
	}
}

func TestAnyBytesAreScanned(t *testing.T) {
	private := leakguard.NewPrivate("kiln")
	private.AddRoute("kiln", "/v1/admin/*")
	pieces := strings.Split("/|.|-|_|\n| |kiln|acme|#|1|İ|\xff|\x00|/home/|/etc/|/v1/admin|mtls| ca |attacker|threat model|func (|a.internal|env|A_B|://|VM|\\|%2|\"|`|/*|é", "|")
	random := rand.New(rand.NewPCG(3, 3))
	texts := make([]string, 2000)
	for i := range texts {
		for range random.IntN(12) {
			texts[i] += pieces[random.IntN(len(pieces))]
		}
		private.Learn("kiln", "cmd/a/b.go", []byte(texts[i]))
	}
	learned := policy
	learned.Private = private
	g := leakguard.New(learned)
	for _, text := range texts {
		found := g.Scan([]string{"a.go", "CLAUDE.md"}[random.IntN(2)], []byte(text))
		if !slices.IsSortedFunc(found, func(a, b leakguard.Match) int { return a.Line - b.Line }) {
			t.Fatalf("%q: out of order: %+v", text, found)
		}
	}
}
