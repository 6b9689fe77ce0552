// Package kube holds Kubernetes versions and API names.
//
// A version is read from text, never from a number, so 1.30 stays 1.30.
package kube

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Minor is the N of Kubernetes 1.N. The zero value means "not known".
type Minor int

// String gives "1.N", or "" for the zero value.
func (m Minor) String() string {
	if m == 0 {
		return ""
	}
	return "1." + strconv.Itoa(int(m))
}

// MarshalText implements encoding.TextMarshaler.
func (m Minor) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (m *Minor) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		*m = 0
		return nil
	}
	v, err := Parse(string(text))
	*m = v.Minor
	return err
}

// Version is a Kubernetes version at the precision at which it was written.
// The zero value means "not known".
type Version struct {
	Minor    Minor
	Patch    int
	HasPatch bool
	// Suffix is the distribution's part, with its sign: "-eks-abc", "+k3s1".
	Suffix string
}

var spelling = regexp.MustCompile(`^[vV]?1\.([1-9]\d{0,2})(?:\.(0|[1-9]\d{0,3}))?([-+][0-9A-Za-z][0-9A-Za-z.+_-]*)?$`)

// Parse reads 1.32, v1.32.4, v1.32.4-eks-abc, 1.32.4-gke.100 and v1.32.4+k3s1.
func Parse(text string) (Version, error) {
	m := spelling.FindStringSubmatch(strings.TrimSpace(text))
	if m == nil {
		return Version{}, fmt.Errorf("%q is not a Kubernetes version; write it as 1.32, v1.32.4 or v1.32.4-eks-abc", text)
	}
	minor, _ := strconv.Atoi(m[1]) // the pattern admits only digits
	patch, _ := strconv.Atoi(m[2])
	return Version{Minor: Minor(minor), Patch: patch, HasPatch: m[2] != "", Suffix: m[3]}, nil
}

// Known reports whether v is a version at all.
func (v Version) Known() bool { return v.Minor != 0 }

// String gives the version without a leading v, or "" for the zero value.
func (v Version) String() string {
	if v.HasPatch {
		return fmt.Sprintf("%s.%d%s", v.Minor, v.Patch, v.Suffix)
	}
	return v.Minor.String() + v.Suffix
}

// GitVersion gives the version as an API server reports it: v1.32.0.
func (v Version) GitVersion() string {
	return fmt.Sprintf("v%s.%d%s", v.Minor, v.Patch, v.Suffix)
}

// Compare orders two versions at the coarser precision of the two, so 1.32
// equals 1.32.4. Suffixes do not count.
func (v Version) Compare(other Version) int {
	if v.Minor != other.Minor || !v.HasPatch || !other.HasPatch {
		return cmp.Compare(v.Minor, other.Minor)
	}
	return cmp.Compare(v.Patch, other.Patch)
}
