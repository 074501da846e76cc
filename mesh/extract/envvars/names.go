// Package envvars finds the environment variables that code reads, and tells the product's own from the rest.
package envvars

import (
	"iter"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
)

var (
	// The first words of the variables of systems, toolchains, CI services, agent hosts and well-known vendors.
	foreign = strings.Fields(`XDG LC SSH SSL TLS GPG GNUPG GIT SUDO DBUS WAYLAND WSL WT TERM TMUX ITERM KITTY VTE KONSOLE BASH ZSH LD DYLD CGO GO NODE NPM
		PNPM YARN BUN DENO NVM PYTHON PIP UV VIRTUAL CONDA JAVA CARGO RUST HOMEBREW NO FORCE CLICOLOR HTTP HTTPS ALL CI GITHUB GH GITLAB ACTIONS RUNNER INPUT
		BUILDKITE CIRCLE TRAVIS JENKINS CLAUDE CODEX CURSOR OPENCODE PI VSCODE GEMINI ANTHROPIC OPENAI HF AWS AZURE GOOGLE GCP GCLOUD CLOUDFLARE CF VERCEL
		NETLIFY DOCKER KUBERNETES OTEL SENTRY DD STRIPE SLACK CUDA HIP ROCR NVIDIA LISTEN NOTIFY`)
	// Words that say what a repo, a package or a variable is, and not whose.
	generic = strings.Fields(`API APP AUTH BASE BUILD CACHE CLI CLIENT COM CONFIG CORE DATA DATABASE DB DEBUG DEFAULT DEV DISABLE DOCS ENABLE GO IS JS LOG MAX MIN
		NEXT NODE PLUGIN PLUGINS POSTGRES PUBLIC PY PYTHON REDIS SDK SERVER SKIP SMTP TEST THE TS USE VITE`)
)

func isUpper(c byte) bool { return c >= 'A' && c <= 'Z' }

func isWordByte(c byte) bool { return c == '_' || isUpper(c&^0x20) || (c >= '0' && c <= '9') }

// Names yields each word of a text that is shaped like ACME_TOKEN, with its offset.
func Names[T string | []byte](text T) iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		for at := 0; at < len(text); at++ {
			if text[at] != '_' {
				continue
			}
			start := at
			for start > 0 && (isUpper(text[start-1]) || (text[start-1] >= '0' && text[start-1] <= '9')) {
				start--
			}
			isName := at-start > 1 && isUpper(text[start]) && (start == 0 || !isWordByte(text[start-1]) || (start > 1 && text[start-2] == '\\'))
			for at < len(text) && isWordByte(text[at]) {
				at++
			}
			if isName && !yield(start, text[start:at]) {
				return
			}
		}
	}
}

// IsName reports whether all of a text is such a word.
func IsName(text string) bool {
	for _, name := range Names(text) {
		return name == text
	}
	return false
}

// Product holds the words that the product's own variables start with.
type Product map[string]bool

// NamedAfter adds the name of a program, a module or a package.
func (p Product) NamedAfter(name string) {
	words := strings.FieldsFunc(strings.ToUpper(name), func(r rune) bool { return r > 'Z' || r == '_' || !isWordByte(byte(r)) })
	if at := slices.IndexFunc(words, func(word string) bool { return !slices.Contains(generic, word) }); at >= 0 {
		p[words[at]], p[strings.Join(words[at:], "")] = true, true
	}
}

// Owns reports whether a variable is named after the product.
func (p Product) Owns(name string) bool { return p[contract.EnvPrefix(name)] }

// Infer adds the prefix that most of a repo's variables share, where none is named after the product.
func (p Product) Infer(names []string) {
	counts, best := map[string]int{}, ""
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if prefix := contract.EnvPrefix(name); !IsForeign(name) && !slices.Contains(generic, prefix) {
			if counts[prefix]++; counts[prefix] > counts[best] {
				best = prefix
			}
			counts["all"]++
		}
	}
	if !slices.ContainsFunc(names, p.Owns) && 2*counts[best] > counts["all"] {
		p[best] = true
	}
}

// IsForeign reports whether a variable is known to be someone else's, unless that someone is the product.
func IsForeign(name string) bool { return slices.Contains(foreign, contract.EnvPrefix(name)) }
