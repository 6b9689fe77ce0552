package kube

// NewestServer is the newest API server that a kubelet of this minor works with.
// See https://kubernetes.io/releases/version-skew-policy/#kubelet.
func (m Minor) NewestServer() Minor {
	if m < 25 {
		return m + 2
	}
	return m + 3
}
