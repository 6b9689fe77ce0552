package config

import (
	"bytes"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"sigs.k8s.io/yaml"
)

func compileSchema(t *testing.T, fragment string) *jsonschema.Schema {
	t.Helper()
	schema, err := jsonschema.NewCompiler().Compile("../../docs/nextminor.schema.json" + fragment)
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func validate(t *testing.T, schema *jsonschema.Schema, text string) error {
	t.Helper()
	data, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return schema.Validate(value)
}

func manual(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile("../../docs/config.md")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func cluster(keys string) string { return "clusters:\n  - {name: a, " + keys + "}" }

func stage(keys string) string { return "environments: [name: a, {name: b, after: [a], " + keys + "}]" }

func TestSchemaAndDecoderAcceptTheSame(t *testing.T) {
	_, example, _ := strings.Cut(manual(t), "```yaml\n")
	example, _, _ = strings.Cut(example, "```")
	schema := compileSchema(t, "")
	for _, text := range []string{
		example, "{}", "fleet: acme/.github", "clusters:\nservices:\nenvironments:",
		cluster("version: 1.30"), cluster("version: v1.32.4+k3s1"), cluster("environment: unlisted, tags: {gpu: true}"),
		cluster(`version: {file: a..b/c, key: 'a[0]."b.c"', repo: a/b, ref: 1.2}`),
		"environments: [{name: d, after: [b, c]}, {name: b, after: [a]}, {name: c, after: [a]}, {name: a}]",
		stage(`soak: 2d12h, evidence: deployments, reporters: ["a-b[bot]"], maxReportGap: 30m, approvals: 2, approvers: [a, "@o/t"], strict: true`),
		stage(`soak: 0, promote: [images], autoPromote: true, windows: [{days: [mon, Friday], from: "9:00", to: "24:00", timezone: Asia/Tokyo}, {}]`),
		"addons: {lanterns: {tier: node}}\nadditionalVersions: [ci/versions.yaml]", "addons:",
		"policies: [policy]\nbundles: [bundles, ci/lanterns.yaml]", "ignore: [{rule: policy/acme.labels, reason: r}]",
		`remote: {allow: ["*", "*.a.localhost", "localhost:5000", "[::1]:80"]}`,
	} {
		if _, err := Parse("c", []byte(text)); err != nil {
			t.Errorf("the decoder refuses %s: %v", text, err)
		}
		if err := validate(t, schema, text); err != nil {
			t.Errorf("the schema refuses %s: %v", text, err)
		}
	}
}

func TestSchemaAndDecoderRefuseTheSame(t *testing.T) {
	schema := compileSchema(t, "")
	for text, want := range map[string]string{
		"version: 0":                                       "c:1: version must be 1",
		"clusters: [{platform: eks}]":                      `c:1: a cluster needs the key "name"`,
		"environments: [{name: a, after: b}]":              "c:1: after must be a list",
		"environments: [{name: a, after: ['']}]":           "c:1: an entry of this list is empty",
		"addons: [lanterns]":                               "c:1: addons must be a map",
		"addons: {lanterns: 1.2}":                          "c:1: the data of lanterns must be a map",
		"additionalVersions: [../v.yaml]":                  `c:1: path "../v.yaml" must be relative`,
		stage("soak: 48"):                                  `c:1: "48" is not a length of time`,
		stage("soak: -1h"):                                 `c:1: "-1h" is not a length of time`,
		stage("evidence: deployment"):                      `c:1: "deployment" is not one of merged, deployments`,
		stage("approvals: -1"):                             `c:1: "-1" is not a whole number`,
		stage("approvers: ['a[bot]']"):                     `c:1: "a[bot]" is neither a person's`,
		stage("promote: [node]"):                           `c:1: "node" is not one of cluster, nodes`,
		stage("strict: maybe"):                             `c:1: "maybe" is neither true nor false`,
		stage("windows: [days: []]"):                       "c:1: days is empty",
		stage("windows: [from: 9am]"):                      `c:1: "9am" is not a time of day`,
		"fleet: infra":                                     "c:1: a repository is written as OWNER/NAME",
		"fleet: acme/..":                                   "c:1: a repository is written as OWNER/NAME",
		"remote: {allow: ['https://a.localhost']}":         "c:1: an entry of allow is a host",
		"remote: {allow: ['a.*']}":                         "c:1: an entry of allow is a host",
		"services: [{tags: {a: b}}]":                       `c:1: a service needs the key "path"`,
		"ignore: [{rule: '*', reason: r}]":                 `c:1: rule "*" needs a path`,
		cluster("nodepools: []"):                           `c:2: unknown key "nodepools" in a cluster; the nearest is "nodePools"`,
		cluster("version: latest"):                         `c:2: "latest" is not a Kubernetes version`,
		cluster("version: 2.1"):                            `c:2: "2.1" is not a Kubernetes version`,
		cluster("version: [1.30]"):                         "c:2: version must be one value, or a map",
		cluster("version: {file: a}"):                      `c:2: version needs the key "key"`,
		cluster("version: {file: a, key: b..c}"):           `c:2: key "b..c" has an empty segment`,
		cluster("version: {file: ../a, key: b}"):           `c:2: path "../a" must be relative`,
		cluster("version: {file: a, key: b, ref: c}"):      `c:2: ref needs the key "repo"`,
		cluster("tags: [a]"):                               "c:2: tags must be a map",
		cluster("tags: {a: [b]}"):                          "c:2: a must be one value",
		cluster("addons: [{name: b}]"):                     `c:2: an add-on needs the key "version"`,
		cluster("nodePools: [{name: b, version: new}]"):    `c:2: "new" is not a Kubernetes version`,
		cluster("manifests: [apps]"):                       "c:2: a manifests entry must be a map",
		cluster(`manifests: [{path: 'a\b'}]`):              `c:2: path "a\\b" must have /`,
		cluster("manifests: [{path: a, values: [/b]}]"):    `c:2: path "/b" must be relative`,
		cluster("manifests: [{repo: a/b, ref: --output}]"): `c:2: ref "--output" is not the name of`,
	} {
		if _, err := Parse("c", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("of %s the decoder says\n%v\nwant\n%s", text, err, want)
		}
		if validate(t, schema, text) == nil {
			t.Errorf("the schema accepts %s", text)
		}
	}
}

func TestFaultsThatNoSchemaSees(t *testing.T) {
	for text, want := range map[string]string{
		"environments:\n- {name: a, after: [b]}\n- {name: b, after: [c]}\n- {name: c, after: [b]}": "c:4: the environments form a cycle: b after c after b",
		"environments:\n- {name: a, after: [a]}":                                                   "c:2: the environments form a cycle: a after a",
		"environments:\n- name: dev\n- {name: prod, after: [deb]}":                                 `c:3: unknown environment "deb"; the nearest is "dev"`,
		cluster("environment: prd") + "\nenvironments: [name: prod]":                               `c:2: unknown environment "prd"; the nearest is "prod"`,
		"environments:\n- {name: a, soak: 1h}":                                                     "c:2: soak needs `after`: it belongs to the environment that waits, not to the one that goes first",
		stage("windows: [timezone: Mars]"):                                                         `c:1: "Mars" is not a time zone; write it as UTC or Europe/Berlin`,
		"environments:\n- name: a\n- name: a":                                                      `c:3: environment "a" is already on line 2; give each its own name`,
		"clusters:\n- name: a\n- name: a":                                                          `c:3: cluster "a" is already on line 2; give each its own name`,
		cluster("nodePools: [name: p, name: p]"):                                                   `c:2: node pool "p" is already on line 2; give each its own name`,
		cluster("manifests: [path: a/../..]"):                                                      `c:2: path "a/../.." must be relative to the top of the repository, and inside it`,
	} {
		if _, err := Parse("c", []byte(text)); err == nil || err.Error() != want {
			t.Errorf("of %s the decoder says\n%v\nwant\n%s", text, err, want)
		}
	}
}

// The decoder lists a map's keys when it meets an unknown one, so a key that is
// added to only one of decoder, schema and manual fails here.
func TestSchemaDecoderAndManualHaveTheSameKeys(t *testing.T) {
	for fragment, text := range map[string]string{
		"":                          "zzz: 1",
		"#/properties/remote":       "remote: {zzz: 1}",
		"#/definitions/environment": "environments: [zzz: 1]",
		"#/definitions/window":      "environments: [windows: [zzz: 1]]",
		"#/definitions/service":     "services: [zzz: 1]",
		"#/definitions/ignore":      "ignore: [zzz: 1]",
		"#/definitions/cluster":     cluster("zzz: 1"),
		"#/definitions/pointer":     cluster("version: {zzz: 1}"),
		"#/definitions/nodePool":    cluster("nodePools: [zzz: 1]"),
		"#/definitions/addon":       cluster("addons: [zzz: 1]"),
		"#/definitions/manifest":    cluster("manifests: [zzz: 1]"),
	} {
		_, err := Parse("c", []byte(text))
		if err == nil {
			t.Fatalf("the decoder accepts %s", text)
		}
		_, valid, _ := strings.Cut(err.Error(), "(valid: ")
		valid, _, _ = strings.Cut(valid, ")")
		keys := slices.Sorted(strings.SplitSeq(valid, ", "))
		if inSchema := slices.Sorted(maps.Keys(compileSchema(t, fragment).Properties)); !slices.Equal(keys, inSchema) {
			t.Errorf("at %q the decoder has %v, and the schema %v", fragment, keys, inSchema)
		}
		for _, key := range keys {
			if !strings.Contains(manual(t), "`"+key+"`") {
				t.Errorf("docs/config.md lacks the key %s", key)
			}
		}
	}
}
