// Package confine sets up the App's child processes: they see none of its secrets, and on Linux none outlives it.
package confine

import (
	"os"
	"strings"
)

// Environment holds what a child needs to find git and to reach a host, and nothing else.
func Environment() []string {
	env := []string{"LC_ALL=C", "HOME=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull}
	for name := range strings.FieldsSeq(`PATH TMPDIR SSL_CERT_FILE SSL_CERT_DIR GIT_SSL_CAINFO GIT_EXEC_PATH
		HTTPS_PROXY https_proxy HTTP_PROXY http_proxy NO_PROXY no_proxy`) {
		if value := os.Getenv(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	return env
}
