package live

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/meshcheck/meshcheck/scenarios/client"
)

// Only these headers cross. Any other might carry a credential, or change what a request means.
var (
	upgradeHeaders = []string{"Connection", "Upgrade", "Sec-Websocket-Key", "Sec-Websocket-Version", "Sec-Websocket-Protocol", "Sec-Websocket-Accept"}
	requestHeaders = append([]string{"Content-Type", "Accept", "User-Agent", "X-Fc-Runtime"}, upgradeHeaders...)
	replyHeaders   = append([]string{"Content-Type", "Content-Length", "Retry-After", "X-Poll-After", "X-File-Mode", "X-Request-Id"}, upgradeHeaders...)
)

func keepOnly(header http.Header, names []string) {
	maps.DeleteFunc(header, func(name string, _ []string) bool { return !slices.Contains(names, name) })
}

// forward streams a request to target, and its reply back. An error means that nothing was answered yet.
func (p *Proxy) forward(w http.ResponseWriter, r *http.Request, target *url.URL, prepare func(*http.Request), inspect func(*http.Response) error) (err error) {
	// Otherwise the server closes the request's body when the reply starts, and a transport that is still reading it drops the connection.
	_ = http.NewResponseController(w).EnableFullDuplex()
	defer r.Body.Close()
	(&httputil.ReverseProxy{
		Transport: p.upstream.Transport, FlushInterval: -1, ErrorLog: log.New(io.Discard, "", 0),
		Rewrite: func(request *httputil.ProxyRequest) {
			request.Out.URL, request.Out.Host, request.Out.Trailer = target, "", nil
			prepare(request.Out)
		},
		ModifyResponse: inspect,
		ErrorHandler:   func(_ http.ResponseWriter, _ *http.Request, failure error) { err = failure },
	}).ServeHTTP(w, r)
	return err
}

// relay sends the request on with the real key. If see is given, it gets the reply's status and, of a success, the data to edit.
func (x *exchange) relay(see func(status int, data row)) error {
	p := x.proxy
	target, query := p.base.JoinPath(x.path), x.r.URL.Query()
	target.Path = "/" + strings.TrimPrefix(target.Path, "/")
	query.Del("token")
	target.RawQuery = query.Encode()
	return p.forward(x.w, x.r, target, func(request *http.Request) {
		keepOnly(request.Header, requestHeaders)
		if !strings.Contains(x.path, "/tunnel/") && !strings.HasSuffix(x.path, "/shell") && !strings.HasSuffix(x.path, "/shell-ws") {
			request.Header.Del("Upgrade") // on another route it could open a way round the proxy
		}
		if !x.isOpen {
			request.Header.Set(client.KeyHeader, p.key)
		}
	}, func(reply *http.Response) error {
		if reply.StatusCode/100 == 3 {
			return errors.New("the control plane answered with a redirect, which is not followed")
		}
		keepOnly(reply.Header, replyHeaders)
		for _, values := range reply.Header {
			for i := range values {
				values[i] = p.Redact(values[i])
			}
		}
		if reply.StatusCode == http.StatusSwitchingProtocols {
			return nil
		}
		reply.Body = &redactor{ReadCloser: reply.Body, proxy: p}
		if see == nil {
			return nil
		}
		return edit(reply, see)
	})
}

func edit(reply *http.Response, see func(status int, data row)) error {
	if reply.StatusCode >= 400 {
		see(reply.StatusCode, nil)
		return nil
	}
	defer reply.Body.Close()
	data := row{}
	body, err := io.ReadAll(reply.Body)
	if err == nil && len(body) > 0 {
		err = client.Unwrap(body, &data)
	}
	if err != nil {
		return err
	}
	if see(reply.StatusCode, data); len(body) > 0 {
		body = success(data)
	}
	reply.Body, reply.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	reply.Header.Set("Content-Length", strconv.Itoa(len(body)))
	return nil
}

func success(data any) []byte {
	body, _ := json.Marshal(map[string]any{"status": "success", "data": data})
	return body
}

// answer gives a success that the proxy has put together.
func (x *exchange) answer(data any) error {
	x.w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(x.w, x.proxy.Redact(string(success(data))))
	return nil
}

// redactor hides the key in a stream. It holds back only bytes that may be the start of the key.
type redactor struct {
	io.ReadCloser
	proxy       *Proxy
	ready, held string
	err         error
}

func (r *redactor) Read(into []byte) (int, error) {
	for r.ready == "" && r.err == nil && len(into) > 0 {
		var n int
		n, r.err = r.ReadCloser.Read(into)
		text := r.proxy.Redact(r.held + string(into[:n]))
		hold := 0
		if r.err == nil {
			for hold = len(r.proxy.key) - 1; !strings.HasSuffix(text, r.proxy.key[:hold]); {
				hold--
			}
		}
		r.ready, r.held = text[:len(text)-hold], text[len(text)-hold:]
	}
	n := copy(into, r.ready)
	if r.ready = r.ready[n:]; r.ready != "" {
		return n, nil
	}
	return n, r.err
}

// ingressPrefix is followed by SANDBOX-PORT.
const ingressPrefix = "/_ingress/"

// ingress relays to a sandbox's public URL, to which the code under test has no route. No key goes with it.
func (s *Session) ingress(w http.ResponseWriter, r *http.Request) {
	site := r.PathValue("site")
	cut := max(0, strings.LastIndexByte(site, '-'))
	template := ""
	if sandbox := s.find(Sandbox, "sb-"+site[:cut]); sandbox != nil {
		s.proxy.mu.Lock()
		template = sandbox.ingress
		s.proxy.mu.Unlock()
	}
	port, portErr := strconv.ParseUint(site[cut+1:], 10, 16)
	rest, isPlain := strings.CutPrefix(r.URL.EscapedPath(), ingressPrefix+site)
	target, err := url.Parse(strings.Replace(strings.TrimSuffix(template, "/"), "<port>", strconv.FormatUint(port, 10), 1) + rest)
	if template == "" || portErr != nil || !isPlain || err != nil || slices.Contains(strings.Split(r.URL.Path, "/"), "..") {
		notFound(Sandbox).write(w)
		return
	}
	target.RawQuery = r.URL.RawQuery
	(&exchange{Session: s, w: w}).conclude(s.proxy.forward(w, r, target, func(*http.Request) {}, nil))
}
