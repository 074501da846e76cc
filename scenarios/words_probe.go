package scenarios

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/meshcheck/meshcheck/scenarios/client"
	"github.com/meshcheck/meshcheck/scenarios/fake/api"
)

// The words that leave what they find on stdout.

// print replaces stdout and stderr, also with nothing.
func (s step) print(stdout, stderr string) {
	fmt.Fprint(s.ts.Stdout(), stdout)
	fmt.Fprint(s.ts.Stderr(), stderr)
}

func readAll(body io.ReadCloser, err error) (string, error) {
	if err != nil {
		return "", err
	}
	defer body.Close()
	text, err := io.ReadAll(body)
	return string(text), err
}

func (s step) file() error {
	id, err := s.sandboxID()
	if err != nil {
		return err
	}
	var content string
	defer func() { s.print(content, "") }()
	return s.settle("the file "+s.args[1], func() (err error) {
		content, err = readAll(s.observer.Download(s.ctx, id, s.args[1]))
		return absentIf404(err)
	})
}

func (s step) guest() error {
	id, err := s.sandboxID()
	if err != nil {
		return err
	}
	result, err := s.observer.Exec(s.ctx, id, client.Command{Cmd: s.args[1], Args: s.args[2:]})
	s.print(result.Stdout, result.Stderr)
	switch {
	case err != nil:
		return err
	case result.Error != "":
		return fmt.Errorf("%s did not start: %s", s.args[1], result.Error)
	case s.negated && result.ExitCode == 0:
		return fmt.Errorf("%s succeeded, and should not have", s.args[1])
	case !s.negated && result.ExitCode != 0:
		return fmt.Errorf("%s exited with %d", s.args[1], result.ExitCode)
	}
	return nil
}

func (s step) ingress() error {
	id, err := s.sandboxID()
	if err != nil {
		return err
	}
	port, path := s.args[1], ""
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return fmt.Errorf("%q is no port", port)
	}
	if len(s.args) > 2 {
		path = strings.TrimPrefix(s.args[2], "/")
	}
	var content string
	defer func() { s.print(content, "") }()
	return s.settle("a public page on port "+port, func() error {
		sandbox, err := s.observer.Sandbox(s.ctx, id)
		if err != nil {
			return err
		}
		// The URL is kept, to see that it stops answering once the API no longer gives it.
		if sandbox.IngressURLTemplate != "" {
			s.publicURLs[id] = sandbox.IngressURLTemplate
		}
		if s.publicURLs[id] == "" {
			return absentf("sandbox %s has no public URL", s.args[0])
		}
		content, err = s.browse(strings.ReplaceAll(s.publicURLs[id], "<port>", port) + "/" + path)
		return err
	})
}

// browse fetches a public URL, with no key.
func (s step) browse(url string) (string, error) {
	request, err := http.NewRequestWithContext(s.ctx, http.MethodGet, url, nil)
	if err != nil {
		return "", err
	}
	request.Header.Set("User-Agent", api.ObserverAgent)
	reply, err := s.public.RoundTrip(request) //nolint:bodyclose // readAll closes it
	if err != nil {
		return "", err
	}
	content, err := readAll(reply.Body, nil)
	if reply.StatusCode >= http.StatusMultipleChoices {
		return content, absentf("%s answers %s", url, reply.Status)
	}
	return content, err
}

func (s step) api() error {
	var body any
	if len(s.args) > 2 {
		if body = json.RawMessage(s.args[2]); !json.Valid([]byte(s.args[2])) {
			return fmt.Errorf("%s is not JSON", s.args[2])
		}
	}
	reply, err := readAll(s.caller.Open(s.ctx, s.args[0], s.args[1], body))
	if s.negated && client.StatusOf(err) != 0 {
		s.print("", err.Error()+"\n")
		return nil
	}
	var data json.RawMessage
	if client.Unwrap([]byte(reply), &data) == nil {
		reply = string(data) + "\n"
	}
	s.print(reply, "")
	if s.negated && err == nil {
		return errors.New("the request succeeded, and should not have")
	}
	return err
}

func (s step) capture() error {
	var value any
	decoder := json.NewDecoder(strings.NewReader(s.ts.ReadFile("stdout")))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		return fmt.Errorf("stdout is not JSON: %w", err)
	}
	for key := range strings.SplitSeq(s.args[1], ".") {
		object, _ := value.(map[string]any)
		list, _ := value.([]any)
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(list) {
			value = list[i]
		} else {
			value = object[key]
		}
	}
	switch value.(type) {
	case nil, map[string]any, []any:
		return fmt.Errorf("stdout has no plain value at %s", s.args[1])
	}
	s.ts.Setenv(s.args[0], fmt.Sprint(value))
	return nil
}
