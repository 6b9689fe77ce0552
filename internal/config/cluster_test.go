package config

import (
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/nextminor/nextminor/internal/manifest"
)

func TestParseReadsAFleet(t *testing.T) {
	got, err := Parse("c", []byte(`environments:
  - name: dev
  - {name: prod, after: [dev]}
clusters:
  - name: prod-eu
    environment: prod
    platform: EKS
    tags: {region: eu, tier: 1.10}
    version: 1.30
    nodePools:
      - name: general
        version: {file: ./tf//prod.tfvars, key: 'pools."a.b"', repo: acme/infra, ref: v1}
        image: ami-123
    addons: [{name: coredns, version: 1.10}]
    manifests:
      - {path: apps/, values: [./v.yaml]}
      - repo: acme/gitops
services:
  - {path: addons, tags: {region: eu}}
fleet: acme/infra
remote: {allow: ["*.LocalHost"]}
`))
	at := func(line int) manifest.Position { return manifest.Position{File: "c", Line: line} }
	dev, prod := NewEnvironment("dev"), NewEnvironment("prod")
	dev.Pos, prod.Pos, prod.After = at(2), at(3), []string{"dev"}
	want := Config{
		Environments: []Environment{dev, prod},
		Clusters: []Cluster{{
			Name: "prod-eu", Environment: "prod", Platform: "eks", Tags: Tags{"region": "eu", "tier": "1.10"}, Pos: at(5),
			Version: Version{Text: "1.30", Pos: at(9)},
			NodePools: []NodePool{{
				Name: "general", Pos: at(11), Image: Version{Text: "ami-123", Pos: at(13)},
				Version: Version{File: "tf/prod.tfvars", Key: Key{"pools", "a.b"}, Repo: "acme/infra", Ref: "v1", Pos: at(12)},
			}},
			Addons:    []Addon{{Name: "coredns", Version: Version{Text: "1.10", Pos: at(14)}, Pos: at(14)}},
			Manifests: []Manifest{{Path: "apps", Values: []string{"v.yaml"}, Pos: at(16)}, {Repo: "acme/gitops", Path: ".", Pos: at(17)}},
		}},
		Services: []Service{{Manifest{Path: "addons", Pos: at(19)}, Tags{"region": "eu"}}},
		Fleet:    "acme/infra", FleetPos: at(20),
		Remote: Remote{Allow: []string{"*.localhost"}},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestAnEmptyAllowListIsNotAnAbsentOne(t *testing.T) {
	for text, limited := range map[string]bool{"remote: {}": false, "remote: {allow: []}": true, "remote:\n  allow:": true} {
		if got, err := Parse("c", []byte(text)); err != nil || (got.Remote.Allow != nil) != limited {
			t.Errorf("Parse(%q) = %#v, %v", text, got.Remote, err)
		}
	}
}

func TestTagsMatch(t *testing.T) {
	cluster := Tags{"region": "eu", "tier": "web"}
	if !Tags(nil).Match(cluster) || !(Tags{"region": "eu"}).Match(cluster) || (Tags{"region": "eu", "gpu": "yes"}).Match(cluster) {
		t.Error("a cluster must match exactly when it has all the tags")
	}
}

func TestParseKey(t *testing.T) {
	for text, want := range map[string]Key{
		"a":                 {"a"},
		"module.eks-1.v_2":  {"module", "eks-1", "v_2"},
		`a."b.c/d".'e "f"'`: {"a", "b.c/d", `e "f"`},
		`[0].a["b]"][1]`:    {"0", "a", "b]", "1"},
		`"a\"b"`:            {`a"b`},

		"": nil, ".a": nil, "a.": nil, "a..b": nil, "a b": nil, `a."b`: nil, "a.'b": nil, `"a"b`: nil, "a[0": nil, "a[]": nil, "a]": nil,
	} {
		if got, err := ParseKey(text); !slices.Equal(got, want) || (err != nil) != (want == nil) {
			t.Errorf("ParseKey(%q) = %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestAKeySurvivesBeingWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		key := Key(rapid.SliceOfN(rapid.String(), 1, 4).Draw(t, "key"))
		if got, err := ParseKey(key.String()); err != nil || !slices.Equal(got, key) {
			t.Fatalf("ParseKey(%s) = %q, %v", key, got, err)
		}
	})
}
