package remote

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// environment is the user's, less what points git at their repository, plus
// settings that outrank their config. These travel as variables, not as -c,
// because one may be a login and a command line is public.
func (r gitRun) environment(ctx context.Context, network bool) ([]string, error) {
	settings := [][2]string{
		{"core.hooksPath", os.DevNull},
		{"core.fsmonitor", "false"},
		{"gc.auto", "0"},
		{"maintenance.auto", "false"},
		{"fetch.unpackLimit", "1"}, // one pack, whose size is what was sent
		{"fetch.uriProtocols", ""},
		{"transfer.bundleURI", "false"},
		{"credential.interactive", "false"},
		{"http.followRedirects", "false"},
		{"http.lowSpeedLimit", "1"},
		{"http.lowSpeedTime", strconv.Itoa(int(r.options.Timeout.Seconds()) + 1)},
	}
	if network {
		more, err := r.hostSettings(ctx)
		if err != nil {
			return nil, err
		}
		settings = append(settings, more...)
	}
	env := append(r.inherited(),
		"GIT_DIR="+r.dir, "GIT_ALLOW_PROTOCOL=https:http:ssh:git", "LC_ALL=C",
		"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never")
	theirs, _ := strconv.ParseUint(r.options.Getenv("GIT_CONFIG_COUNT"), 10, 8)
	var all [][2]string
	for i := range theirs {
		all = append(all, [2]string{r.options.Getenv(fmt.Sprint("GIT_CONFIG_KEY_", i)), r.options.Getenv(fmt.Sprint("GIT_CONFIG_VALUE_", i))})
	}
	all = append(all, settings...)
	for i, setting := range all {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, setting[0]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, setting[1]))
	}
	return append(env, fmt.Sprint("GIT_CONFIG_COUNT=", len(all))), nil
}

// hostSettings admits the host, holds git to the addresses that were judged, and hands it the login.
func (r gitRun) hostSettings(ctx context.Context) (settings [][2]string, err error) {
	host := endpointOf(&r.url.URL)
	if err := cmp.Or(r.guard.admitScheme(r.url.Scheme), r.guard.ready(host)); err != nil {
		return nil, err
	}
	addresses, err := r.guard.lookUp(ctx, host)
	if err != nil || !r.url.isHTTP() {
		return nil, err
	}
	if len(addresses) > 0 && !strings.Contains(host.host, ":") {
		var list []string
		for _, ip := range addresses {
			if ip = ip.Unmap(); ip.Is6() {
				list = append(list, "["+ip.String()+"]")
			} else {
				list = append(list, ip.String())
			}
		}
		settings = append(settings, [2]string{"http.curloptResolve", r.url.Hostname() + ":" + host.port + ":" + strings.Join(list, ",")})
	}
	// A setting for a URL outranks a general one, so this one is as exact as can be.
	exact := r.url
	exact.User = nil
	scope := "http." + exact.String() + "."
	settings = append(settings, [2]string{scope + "followRedirects", "false"})
	if r.login != nil {
		password, _ := r.login.Password()
		header := "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte(r.login.Username()+":"+password))
		// With no helper, or git would erase the user's own login when this one is refused.
		settings = append(settings, [2]string{scope + "extraHeader", header}, [2]string{"credential.helper", ""})
	}
	return settings, nil
}

// inherited passes on what Getenv has for the process's names and for those that git's logins need.
func (r gitRun) inherited() []string {
	names := strings.Fields(`HOME USERPROFILE XDG_CONFIG_HOME SSH_AUTH_SOCK HTTPS_PROXY https_proxy http_proxy NO_PROXY no_proxy
		GIT_CONFIG_GLOBAL GIT_CONFIG_SYSTEM GIT_CONFIG_NOSYSTEM GIT_EXEC_PATH GIT_PROXY_SSL_CAINFO
		GIT_SSH GIT_SSH_COMMAND GIT_SSH_VARIANT GIT_SSL_CAINFO GIT_SSL_CAPATH GIT_SSL_CERT GIT_SSL_KEY GIT_SSL_NO_VERIFY`)
	for _, pair := range os.Environ() {
		// In a hook, GIT_INDEX_FILE and its like name the user's own repository.
		if name, _, _ := strings.Cut(pair, "="); name != "" && !strings.HasPrefix(name, "GIT_") && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	env := []string{"PATH=" + cmp.Or(r.options.Getenv("PATH"), os.Getenv("PATH"))}
	for _, name := range names {
		if value := r.options.Getenv(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	return env
}
