package finding

import "strings"

// Live starts the path of what is in a running cluster, and in no file.
const Live = "<live>"

// IsLive reports whether a path is such a one.
func IsLive(name string) bool { return strings.HasPrefix(name, Live+"/") }

// InRepo is the path of a file of another repository in findings and roots:
// OWNER/NAME//path. With no repo it is the path itself.
func InRepo(repo, name string) string {
	if repo == "" {
		return name
	}
	return repo + "//" + name
}

// SplitRepo undoes InRepo.
func SplitRepo(name string) (repo, inside string) {
	if repo, inside, found := strings.Cut(name, "//"); found && strings.Count(repo, "/") > 0 && !strings.Contains(repo, ":") {
		return repo, inside
	}
	return "", name
}
