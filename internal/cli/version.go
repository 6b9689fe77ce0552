package cli

import "runtime/debug"

// release is set by the linker in `make dist`.
var release string

// Version is the release, or else what Go stamped: a tag, or a pseudo-version with the commit.
func Version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
