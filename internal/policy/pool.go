package policy

import (
	"cmp"

	"github.com/nextminor/nextminor/internal/manifest"
)

// poolKind is the kind under which a node pool is a policy's input. Karpenter has taken NodePool.
const poolKind = "ClusterNodePool"

func poolKeys(pool NodePool) []manifest.Node {
	return append(versionKeys(pool.Version), word("name", pool.Name), word("image", pool.Image), pool.OS.node("os"))
}

func (s Setting) node(key string) manifest.Node {
	n := word(key, s.Text)
	n.Pos = s.Pos
	return n
}

// poolObject makes a node pool an input like any other, so that a field leads to its line.
func poolObject(pool NodePool) manifest.Object {
	body := manifest.MapOf(append(poolKeys(pool), word("kind", poolKind),
		pool.KubeletArgs.node("kubeletArgs"), pool.BootstrapArgs.node("bootstrapArgs"), pool.UserData.node("userData"))...)
	return manifest.Object{Ref: manifest.Ref{Kind: poolKind, Name: pool.Name}, Pos: cmp.Or(pool.Pos, pool.OS.Pos), Body: &body}
}
