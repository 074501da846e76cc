package source

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"net"
	"net/url"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// TokenVariable holds the token with which siblings are fetched.
const TokenVariable = "MESHCHECK_TOKEN"

// Token returns the token for siblings, or "".
func Token() string { return strings.TrimSpace(os.Getenv(TokenVariable)) }

// server returns the one place that a token may go to, or nil if the way there is not safe.
func server() *url.URL {
	at, err := url.Parse(cmp.Or(os.Getenv("GITHUB_SERVER_URL"), "https://github.com"))
	if err != nil || at.Hostname() == "" {
		return nil
	}
	if isLoopback := at.Hostname() == "localhost" || net.ParseIP(at.Hostname()).IsLoopback(); at.Scheme != "https" && (at.Scheme != "http" || !isLoopback) {
		return nil
	}
	return &url.URL{Scheme: at.Scheme, Host: at.Host, Path: "/"}
}

// OnServer returns the web address of a repo on the host of GITHUB_SERVER_URL, also for its ssh address. For any other it returns "".
func OnServer(remote string) string {
	at := server()
	if at == nil {
		return ""
	}
	for _, prefix := range []string{at.String(), "git@" + at.Hostname() + ":", "ssh://git@" + at.Hostname() + "/"} {
		if len(remote) > len(prefix) && strings.EqualFold(remote[:len(prefix)], prefix) {
			return at.String() + remote[len(prefix):]
		}
	}
	return ""
}

// Fetch runs git fetch with no prompt. The token, if any, goes only to the host of GITHUB_SERVER_URL.
func (g Git) Fetch(ctx context.Context, remote, token string, options []string, refspecs ...string) error {
	var env []string
	if address := OnServer(remote); address != "" && token != "" {
		remote, env = address, tokenSettings(token)
	}
	args := []string{"-c", "gc.autoDetach=false", "-c", "maintenance.autoDetach=false", "-c", "core.logAllRefUpdates=false", "fetch", "--quiet"}
	cmd := gitCommand(ctx, g.Dir, append(append(append(args, options...), "--", remote), refspecs...)...)
	cmd.Env = append(append(cmd.Env, g.Env...), env...)
	// With no controlling terminal ssh cannot prompt, whatever its options are.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	_, err := output(ctx, cmd)
	if err == nil || ctx.Err() != nil {
		return err
	}
	said := redactIn(err.Error(), remote)
	if token != "" { // git quotes the server's reply, which may quote the request
		said = strings.NewReplacer(token, "***", basicAuth(token), "***").Replace(said)
	}
	return fmt.Errorf("cannot fetch %s (%s)", Redact(remote), said)
}

func basicAuth(token string) string {
	return base64.StdEncoding.EncodeToString([]byte("x-access-token:" + token))
}

// tokenSettings passes a token in git's environment, so that it is neither in a file nor in argv.
func tokenSettings(token string) (env []string) {
	scope := "http." + server().String()
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	for _, setting := range [][2]string{
		{scope + ".extraHeader", ""}, // GitHub refuses two such headers
		{scope + ".extraHeader", "Authorization: Basic " + basicAuth(token)},
		{scope + ".followRedirects", "false"}, // git would take the header along to another host
	} {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, setting[0]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, setting[1]))
		count++
	}
	return append(env, "GIT_CONFIG_COUNT="+strconv.Itoa(count))
}
