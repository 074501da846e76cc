package contract

import "testing"

func TestEndpointMatchesPatterns(t *testing.T) {
	endpoint := Endpoint{Method: "POST", Path: "/v1/admin/hosts/{host}"}
	for pattern, want := range map[string]bool{
		"/v1/admin/*": true, "/v1/admin/**": true, "/v1/adm*": true, "/v1/*/hosts/*": true, "/*": true,
		"/v1/admin/hosts/:id": true, "/v1/admin/hosts/{id}/*": true, "post /v1/admin/*": true,
		"GET /v1/admin/*": false, "/v1/admin": false, "/v1/adm/*": false, "/v2/admin/*": false,
	} {
		if got := endpoint.Matches(pattern); got != want {
			t.Errorf("%s: got %v", pattern, got)
		}
	}
}
