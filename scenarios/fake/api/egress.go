package api

import (
	"errors"
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// presets names the rules of each preset. Those of package services are stand-ins.
func presets() map[string][]string {
	all := map[string][]string{
		"@dns":    {"1.1.1.1:53", "8.8.8.8:53"},
		"@github": {"github.com", "*.github.com", "*.githubusercontent.com", "codeload.github.com"},
	}
	for _, name := range []string{"apt-debian", "apt-ubuntu", "crates", "go", "npm", "pypi"} {
		all["@"+name] = []string{name + ".preset.test"}
	}
	return all
}

func listPresets(*request) (any, error) {
	return object{"version": "2026-09-25", "presets": presets()}, nil
}

func normalizeEgress(written []string) (rules []string, err error) {
	for _, rule := range written {
		if rule = strings.TrimSpace(rule); strings.HasPrefix(rule, "@") {
			expanded := presets()[rule]
			if expanded == nil {
				return nil, invalid("unknown egress preset %q; see GET /v1/egress/presets", rule)
			}
			rules = appendNew(rules, expanded...)
		} else if rule != "" {
			rules = appendNew(rules, rule)
		}
	}
	return rules, nil
}

func getEgress(q *request) (any, error) {
	return object{"id": q.box.ID, "egress": append([]string{}, q.box.Egress...)}, nil
}

func putEgress(q *request) (any, error) {
	var in struct {
		Egress []string `json:"egress"`
	}
	if err := q.decode(&in); err != nil {
		return nil, err
	}
	rules, err := normalizeEgress(in.Egress)
	switch {
	case err != nil:
		return nil, err
	case q.box.Status == "running" && hasBadPort(rules):
		return nil, errors.New("internal error") // the server leaves ports to the host, whose refusal it hides
	case q.box.Status != "running" && q.box.Status != "paused":
		return nil, refuse(http.StatusNotFound, "sandbox is %s, so it has no host", q.box.Status)
	}
	q.box.Egress = rules
	return getEgress(q)
}

// splitRule gives port 0 for any.
func splitRule(rule string) (target string, port int, err error) {
	target, number, hasPort := strings.Cut(rule, ":")
	if !hasPort {
		return target, 0, nil
	}
	n, err := strconv.ParseUint(number, 10, 16)
	return target, int(n), err
}

func hasBadPort(rules []string) bool {
	return slices.ContainsFunc(rules, func(rule string) bool {
		_, _, err := splitRule(rule)
		return err != nil
	})
}

// addressRange reads a rule's target as an address or a CIDR block. Anything else is a domain.
func addressRange(target string) (netip.Prefix, bool) {
	if !strings.Contains(target, "/") {
		target += "/32"
	}
	prefix, err := netip.ParsePrefix(target)
	return prefix, err == nil
}

func allowsAll(rules []string) bool { return len(rules) == 0 || slices.Contains(rules, "*") }

// allows says whether the rules let a TCP connection out to a host.
func allows(rules []string, name string, address netip.Addr, port int) bool {
	return allowsAll(rules) || slices.ContainsFunc(rules, func(rule string) bool {
		target, only, err := splitRule(rule)
		if err != nil || (only != 0 && only != port) {
			return false
		}
		if block, is := addressRange(target); is {
			return block.Contains(address)
		}
		_, parent, _ := strings.Cut(name, ".")
		return (port == 80 || port == 443) && (strings.EqualFold(target, name) || strings.EqualFold(target, "*."+parent))
	})
}

// allowsDNS says whether the resolver answers: it does unless all the rules are addresses.
func allowsDNS(rules []string) bool {
	return allowsAll(rules) || slices.ContainsFunc(rules, func(rule string) bool {
		target, _, _ := splitRule(rule)
		_, isAddress := addressRange(target)
		return !isAddress
	})
}
