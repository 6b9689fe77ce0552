package lint

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/nextminor/nextminor/internal/config"
	"github.com/nextminor/nextminor/internal/manifest"
	"github.com/nextminor/nextminor/internal/matrix"
	"github.com/nextminor/nextminor/internal/render"
	"github.com/nextminor/nextminor/internal/tree"
)

// inertKinds are built-in kinds from which no tool takes a version, a variable or a path to other manifests.
var inertKinds = strings.Fields(`Deployment StatefulSet DaemonSet ReplicaSet Pod Job CronJob Service Ingress NetworkPolicy ServiceAccount
	Role RoleBinding ClusterRole ClusterRoleBinding HorizontalPodAutoscaler PodDisruptionBudget PersistentVolumeClaim ResourceQuota LimitRange`)

// ChangesNoVersion reports whether the changed files alone show that no cluster, node or add-on
// gets another version: each is prose, a picture, or plain objects of the application's own. If in doubt it is false.
func ChangesNoVersion(in Input) bool {
	before := in.Tree.With(in.Base.Overlay)
	for name := range in.Base.Overlay {
		if declaresIn(in.Config, name) || declaresIn(in.Base.Config, name) || in.Base.Overlay[name].Link != "" {
			return false
		}
		if slices.Contains([]string{".md", ".png", ".jpg", ".jpeg", ".gif", ".svg"}, strings.ToLower(path.Ext(name))) {
			continue
		}
		old, oldInert := inertVersionLines(before, name, in.Knowledge.Addons)
		now, nowInert := inertVersionLines(in.Tree, name, in.Knowledge.Addons)
		if !oldInert || !nowInert || !slices.Equal(old, now) {
			return false
		}
	}
	return true
}

func declaresIn(cfg config.Config, name string) bool {
	return slices.ContainsFunc(cfg.Clusters, func(c config.Cluster) bool {
		return c.Version.File == name ||
			slices.ContainsFunc(c.NodePools, func(p config.NodePool) bool { return p.Version.File == name || p.Image.File == name }) ||
			slices.ContainsFunc(c.Addons, func(a config.Addon) bool { return a.Version.File == name })
	})
}

// inertVersionLines gives the lines that may label a version: a patch can set those on an add-on that it does not show.
func inertVersionLines(t *tree.Tree, name string, addons *matrix.Matrix) (lines []string, inert bool) {
	if target, err := t.Resolve(name); err != nil || target.Path != name {
		return nil, err != nil && !t.IsFile(name) && render.IsManifestName(name)
	}
	data, err := t.ReadFile(name)
	if data = manifest.ToUTF8(data); err != nil || !render.IsManifestName(name) || bytes.Contains(data, []byte("{{")) || bytes.Contains(data, []byte("${")) {
		return nil, false
	}
	var objects []manifest.Object
	for _, doc := range manifest.Documents(name, data) {
		if doc.Problem != nil || !slices.Contains(inertKinds, doc.Root.Get("kind").Str()) {
			return nil, false
		}
		objects = append(objects, manifest.NewObject(doc.Root))
	}
	for line := range strings.Lines(strings.ToLower(string(data))) {
		if line = strings.ReplaceAll(line, "apiversion", ""); strings.Contains(line, "version") || strings.Contains(line, "chart") {
			lines = append(lines, line)
		}
	}
	return lines, len(objects) > 0 && addons.Sight(matrix.Evidence{Objects: objects}).IsEmpty()
}
