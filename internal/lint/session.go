package lint

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/nextminor/nextminor/internal/config"
	"github.com/nextminor/nextminor/internal/kube"
	"github.com/nextminor/nextminor/internal/render"
	"github.com/nextminor/nextminor/internal/render/helm"
	"github.com/nextminor/nextminor/internal/tree"
)

// session holds what the views of one run share.
type session struct {
	in Input
	*render.Renderer
	judge *judge

	lock         sync.Mutex
	capabilities map[kube.Version]render.Cluster
	// others holds the other repositories by directory, and tops where each lies in a view.
	others map[string]*tree.Tree
	tops   map[string]string
}

func open(in Input) *session {
	return &session{
		in: in, Renderer: render.New(in.Tree, in.Render), judge: newJudge(in.Knowledge),
		capabilities: map[kube.Version]render.Cluster{}, others: map[string]*tree.Tree{}, tops: map[string]string{},
	}
}

func (s *session) close() {
	s.Close()
	for _, other := range s.others {
		_ = other.Close() // nothing was written
	}
}

// Open implements fleet.Repos.
func (s *session) Open(ctx context.Context, repo, ref string) (*tree.Tree, error) {
	dir, err := s.Checkout(ctx, repo, ref)
	if err != nil {
		return nil, err
	}
	if _, err := s.top(ctx, repo, ref); err != nil {
		return nil, err
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.others[dir] == nil {
		other, err := tree.Open(dir)
		if err != nil {
			return nil, err
		}
		s.others[dir] = other
	}
	return s.others[dir], nil
}

// top is where a repository of the fleet lies in every view.
func (s *session) top(ctx context.Context, repo, ref string) (string, error) {
	if repo == "" {
		return ".", nil
	}
	top, err := s.Repository(ctx, repo, ref)
	if err == nil {
		s.lock.Lock()
		defer s.lock.Unlock()
		s.tops[repo] = top
	}
	return top, err
}

// unusedRepoNotes says of each --repo that had no effect how to give it one.
func (s *session) unusedRepoNotes() (notes []string) {
	for _, repo := range s.UnusedCheckouts() {
		notes = append(notes, fmt.Sprintf("--repo %s was not read, since nothing that was checked refers to it. "+
			"Name it in %s: under a cluster's `manifests` or `version`, or as `fleet`.", repo, config.FileName))
	}
	return notes
}

func (s *session) capabilitiesAt(version kube.Version) render.Cluster {
	s.lock.Lock()
	defer s.lock.Unlock()
	if _, known := s.capabilities[version]; !known {
		apis := slices.Concat(s.in.Knowledge.APIs.Served(version.Minor), s.in.APIVersions)
		s.capabilities[version] = render.NewCluster(helm.Cluster{Version: version, APIVersions: apis})
	}
	return s.capabilities[version]
}
