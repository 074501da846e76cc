package mesh

import (
	"crypto/sha256"
	"reflect"
	"strings"

	"github.com/meshcheck/meshcheck/leakguard"
	"github.com/meshcheck/meshcheck/mesh/memo"
)

// maskSecrets hides every secret in a report. Those of a finding's file are known by their context there, which a message may lack.
func (c *check) maskSecrets() {
	r := c.report
	secrets := map[[2]string][]string{}
	hide := func(repo, file string, texts ...*string) {
		key := [2]string{repo, file}
		if m := c.member(repo); secrets[key] == nil && m != nil && m.tree != nil {
			content, _ := m.tree.Read(file)
			secrets[key] = append([]string{}, c.secretsIn(file, content)...)
		}
		for _, secret := range secrets[key] {
			for _, text := range texts {
				*text = strings.ReplaceAll(*text, secret, "***")
			}
		}
	}
	for i := range r.Findings {
		hide(r.Findings[i].Repo, r.Findings[i].File, &r.Findings[i].Subject, &r.Findings[i].Message)
	}
	for i := range r.Unverified {
		hide(r.Unverified[i].Repo, r.Unverified[i].File, &r.Unverified[i].Subject, &r.Unverified[i].Reason)
	}
	MaskSecrets(r)
}

// secretsIn lists the secrets of a file. The cache is told only which files have none.
func (m *Mesh) secretsIn(file string, content []byte) []string {
	key := memo.Digest("no secrets", file, sha256.Sum256(content))
	if _, isClean := memo.Load[bool](m.results, key); isClean {
		return nil
	}
	secrets := leakguard.Secrets(file, content)
	if len(secrets) == 0 {
		memo.Save(m.results, key, true)
	}
	return secrets
}

// MaskSecrets hides the secrets in every exported string that can be reached from a pointer.
func MaskSecrets(pointer any) {
	masked, nameFields := map[[2]string]string{}, map[reflect.Type][]int{}
	var visit func(v reflect.Value, name string)
	visit = func(v reflect.Value, name string) {
		switch v.Kind() {
		case reflect.Pointer:
			visit(v.Elem(), name)
		case reflect.Slice:
			for i := range v.Len() {
				visit(v.Index(i), name)
			}
		case reflect.Struct:
			own, isKnown := nameFields[v.Type()]
			if !isKnown {
				if field, has := v.Type().FieldByName("Name"); has && field.Type.Kind() == reflect.String {
					own = field.Index
				}
				nameFields[v.Type()] = own
			}
			if own != nil {
				name = v.FieldByIndex(own).String()
			}
			for i := range v.NumField() {
				visit(v.Field(i), name)
			}
		case reflect.String:
			if key := [2]string{name, v.String()}; v.CanSet() && v.Len() >= shortestSecret {
				if masked[key] == "" {
					masked[key] = maskValue(name, v.String())
				}
				v.SetString(masked[key])
			}
		}
	}
	visit(reflect.ValueOf(pointer), "")
}

const shortestSecret = 10

// maskValue hides the secrets in a value, which may be one only by the name that it is given to, as the default of --api-key is.
func maskValue(name, value string) string {
	if given := name + "="; name != "" && name != value && !strings.Contains(value, " ") {
		if masked, ok := strings.CutPrefix(leakguard.Mask(given+value), given); ok {
			return masked
		}
	}
	return leakguard.Mask(value)
}
