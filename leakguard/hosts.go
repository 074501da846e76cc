package leakguard

import (
	"iter"
	"net/netip"
	"slices"
	"strings"
)

var (
	// internalZones are never resolved in public.
	internalZones = wordSet(`internal intranet intra corp lan consul svc`)
	topLevels     = wordSet(`com net org io dev cloud app sh co ai xyz tech systems services network run host us eu de uk in local home private`)
	// infrastructure is what the labels of a company's own machines are made of.
	infrastructure = wordSet(`prod production staging stage stg qa infra ops mgmt bastion jump vpn vault db postgres pg redis kafka etcd nats grafana prometheus kibana metrics
ci jenkins registry admin control controlplane cp gateway gw lb edge node worker scheduler billing primary replica dc rack cluster east west central eu us`)
	publicLabels = wordSet(`www api app docs blog status help support download downloads get dl cdn console dashboard`)
	// providers' hosts are the same for all their customers.
	providers = wordSet(`docker containers google googleapis googleusercontent gstatic amazonaws amazon aws ec2 compute azure windows microsoft microsoftonline core github githubusercontent gitlab
cloudflare digitalocean digitaloceanspaces kubernetes k8s default golang w3 apache ietf mozilla wikipedia ubuntu debian redhat npmjs python sentry datadoghq stripe slack letsencrypt ntp lima orb minikube`)
)

// hosts yields each name with dots in it, outside the code of a program.
func (t *text) hosts() iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		done := 0
		for dot := range t.each(".") {
			if dot < done || !isAlnum(t.at(dot-1)) || !isAlnum(t.at(dot+1)) {
				continue
			}
			start, end := t.back(dot, isDotted), t.while(dot, isDotted)
			done = end
			start += len(t.lower[start:end]) - len(strings.TrimLeft(t.lower[start:end], ".-_"))
			end = start + len(strings.TrimRight(t.lower[start:end], ".-_"))
			last := t.lower[strings.LastIndexByte(t.lower[:end], '.')+1 : end]
			if (internalZones[last] || topLevels[last] || isDigit(last[0])) && t.at(end) != '(' && !t.isCodeAt(start) && !yield(start, end) {
				return
			}
		}
	}
}

func (g *Guard) internalHosts(t *text) (found []Match) {
	for start, end := range t.hosts() {
		labels := strings.Split(strings.TrimSuffix(t.lower[start:end], ".cluster.local"), ".")
		zone := slices.IndexFunc(labels, func(label string) bool { return internalZones[label] })
		if zone < 1 || slices.ContainsFunc(labels, isAnyones) {
			continue
		}
		// Manuals show db.internal as they do example.com, errors.internal is a key, and s3.internal names a service.
		isOwn := slices.ContainsFunc(wordsOf(t.lower[start:end]), func(word string) bool { return g.own[word] })
		isMachine := slices.ContainsFunc(labels[:zone], namesMachine) || (zone < len(labels)-2 && topLevels[labels[len(labels)-1]])
		isOfOne := (len(labels[0]) > 2 && strings.ContainsAny(labels[0], "0123456789")) || holdsAny(labels[0], "-prod|prod-|-staging|staging-")
		if isOwn || (isMachine && (len(labels) > 2 || isOfOne)) {
			found = append(found, Match{Rule: InternalHost, What: "an internal host", start: start, end: end})
		}
	}
	return found
}

func isAnyones(label string) bool { return providers[label] || isPlaceholder(label) }

func namesMachine(label string) bool {
	return slices.ContainsFunc(wordsOf(label), func(word string) bool {
		return infrastructure[word] || (isDigit(word[len(word)-1]) && (word[0] != 'v' || !isOrdinary(word)))
	})
}

// isOwnHost reports whether a host that a private repo names is one of the product's, and no third party's or example's.
func isOwnHost(host string, product map[string]bool) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return isOwnAddress(address)
	}
	labels := strings.Split(host, ".")
	last := len(labels) - 1
	isProducts := slices.ContainsFunc(labels[:last], func(label string) bool {
		return product[label] || slices.ContainsFunc(wordsOf(label), func(word string) bool { return product[word] })
	})
	switch {
	case isDigit(labels[last][0]) || strings.Contains(host, "_") || slices.ContainsFunc(labels, isPlaceholder):
		return false
	case internalZones[labels[last]] || labels[last] == "local":
		isNamed := labels[last] != "local" && slices.ContainsFunc(wordsOf(labels[0]), func(word string) bool { return !isOrdinary(word) })
		return isProducts || (!slices.ContainsFunc(labels, isAnyones) && (isNamed || slices.ContainsFunc(labels[:last], namesMachine)))
	case last < 2 || (last == 2 && publicLabels[labels[0]]):
		return false
	}
	return product[labels[last-1]] || (!providers[labels[last-1]] && slices.ContainsFunc(labels[:last-1], namesMachine))
}

// isOwnAddress leaves out the ranges for documentation, and the round numbers that examples and versions have.
func isOwnAddress(address netip.Addr) bool {
	if !address.Is4() || !address.IsGlobalUnicast() {
		return false
	}
	b := address.As4()
	isExample := slices.Contains([][3]byte{{192, 0, 2}, {198, 51, 100}, {203, 0, 113}}, [3]byte(b[:3])) || (b[0] == 192 && b[1] == 168 && b[2] < 3)
	return !isExample && b[0] >= 10 && b[3] > 1 && b[3] < 254 && (b[1] > 1 || b[2] > 1) && b[2] != b[3] && (b[0] != 172 || b[2] != 0)
}
