package api

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"
)

const (
	digits     = "0123456789"
	lowerCase  = "abcdefghijklmnopqrstuvwxyz"
	nameChars  = lowerCase + digits + "-"
	envChars   = lowerCase + "ABCDEFGHIJKLMNOPQRSTUVWXYZ_" + digits
	maxName    = 63
	maxBoxName = 22
)

func madeOf(text, chars string) bool { return text != "" && strings.Trim(text, chars) == "" }

// checkName demands a DNS label.
func checkName(what, name string, limit int) error {
	if len(name) > limit {
		return invalid("%s name %q has %d characters; the limit is %d", what, name, len(name), limit)
	}
	if !madeOf(name, nameChars) || strings.Trim(name, "-") != name {
		return invalid("%s name %q must be lower-case letters and digits, with hyphens only between them", what, name)
	}
	return nil
}

func checkAutoPause(seconds *int) error {
	if seconds != nil && (*seconds < 60 || *seconds > 86400) {
		return invalid("auto_pause_after_seconds must be from 60 to 86400, not %d", *seconds)
	}
	return nil
}

func checkEnvs(envs map[string]string) error {
	return checkPairs("envs", envs, 64, 4096, func(key string) bool { return madeOf(key, envChars) && !madeOf(key[:1], digits) })
}

func checkLabels(labels map[string]string) error {
	return checkPairs("labels", labels, 100, 1024, func(key string) bool { return key != "" && len(key) <= 128 })
}

func checkPairs(field string, pairs map[string]string, maxCount, maxValue int, isKey func(string) bool) error {
	if len(pairs) > maxCount {
		return invalid("%s: %d entries; the limit is %d", field, len(pairs), maxCount)
	}
	total := 0
	for _, key := range slices.Sorted(maps.Keys(pairs)) {
		switch total += len(key) + len(pairs[key]) + 4; {
		case !isKey(key):
			return invalid("%s: invalid key %q", field, key)
		case len(pairs[key]) > maxValue:
			return invalid("%s: the value of %q is over %d bytes", field, key, maxValue)
		case strings.Contains(key+pairs[key], "\x00"):
			return invalid("%s: %q holds a NUL", field, key)
		case total > 64<<10:
			return invalid("%s: over 65536 bytes in all", field)
		}
	}
	return nil
}

// parseKeys reduces SSH public keys to type and data, without repeats.
func parseKeys(lines []string) (keys []string, err error) {
	for _, line := range lines {
		key, _, _, _, err := ssh.ParseAuthorizedKey([]byte(line))
		if err != nil {
			return nil, invalid("invalid ssh public key")
		}
		keys = appendNew(keys, strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key))))
	}
	if len(keys) > 16 {
		return nil, invalid("%d ssh public keys; the limit is 16", len(keys))
	}
	return keys, nil
}

func appendNew[T comparable](list []T, more ...T) []T {
	for _, each := range more {
		if !slices.Contains(list, each) {
			list = append(list, each)
		}
	}
	return list
}

func without[T comparable](list []T, unwanted T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(each T) bool { return each == unwanted })
}
