package propose

import (
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/nextminor/nextminor/internal/github"
)

// stamp is the last line of the bot's commit messages, where GitHub's signature covers it.
type stamp struct {
	branch, base string
	digest       string // of the files
}

const stampFormat = "Nextminor-Proposal: %s %s %s"

func (p Proposal) stamp() stamp {
	digest := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(p.Files)) {
		fmt.Fprintf(digest, "%q %x\n", name, sha256.Sum256(p.Files[name]))
	}
	return stamp{p.Branch, p.BaseSHA, fmt.Sprintf("%.12x", digest.Sum(nil))}
}

func (p Proposal) message() string {
	s := p.stamp()
	return strings.TrimSpace(cmp.Or(p.Message, p.Title)) + "\n\n" + fmt.Sprintf(stampFormat, s.branch, s.base, s.digest) + "\n"
}

// stampOf gives the zero stamp for a message without one.
func stampOf(message string) stamp {
	message = strings.TrimSpace(message)
	var s stamp
	if _, err := fmt.Sscanf(message[strings.LastIndexByte(message, '\n')+1:], stampFormat, &s.branch, &s.base, &s.digest); err != nil {
		return stamp{}
	}
	return s
}

// isOwn reports whether GitHub vouches that the bot made this commit, for this branch.
//
// A person can sign a commit that names the bot as its author, but is then its committer.
// Another workflow is github-actions[bot] too, but leaves no stamp. And the bot adds only to
// its own commit or to what is merged, so the tip answers for the whole branch.
func isOwn(commit github.Commit, self, branch string) bool {
	return commit.Verified && namesOnly(commit, self) && stampOf(commit.Message).branch == branch
}

// namesOnly reports whether a commit names nobody but the bot and GitHub, which on Enterprise Server has no account.
func namesOnly(commit github.Commit, self string) bool {
	return commit.Author == self && slices.Contains([]string{self, "web-flow", ""}, commit.Committer)
}

// buildTree stores the base's tree with the proposal's files. It returns "" if that is the base's own.
func (s *syncer) buildTree(ctx context.Context) (string, error) {
	if len(s.Files) == 0 {
		return "", nil
	}
	base, err := s.repo.Commit(ctx, s.BaseSHA)
	if err != nil {
		return "", err
	}
	names := slices.Sorted(maps.Keys(s.Files))
	entries, err := s.repo.Entries(ctx, base.Tree, names)
	if err != nil {
		return "", err
	}
	var files []github.File
	for _, name := range names {
		mode := cmp.Or(entries[name].Mode, github.ModeFile)
		if mode != github.ModeFile && mode != github.ModeExecutable {
			return "", fmt.Errorf("%s is a link, a directory or a submodule, and not a file", name)
		}
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			if cmp.Or(entries[dir].Mode, github.ModeDirectory) != github.ModeDirectory {
				return "", fmt.Errorf("%s cannot be written, since %s is not a directory", name, dir)
			}
		}
		if entries[name].SHA != blobID(s.Files[name]) {
			files = append(files, github.File{Path: name, Mode: mode, Content: s.Files[name]})
		}
	}
	if len(files) == 0 {
		return "", nil
	}
	return s.repo.CreateTree(ctx, base.Tree, files)
}

// blobID is git's name for a content.
func blobID(content []byte) string {
	return fmt.Sprintf("%x", sha1.Sum(append(fmt.Appendf(nil, "blob %d\x00", len(content)), content...)))
}

// push puts a tree on the branch, in a commit that descends from both its tip and the base.
func (s *syncer) push(ctx context.Context, tree string) error {
	parents := []string{s.tip.SHA, s.BaseSHA}
	switch {
	case s.tip.SHA == "" || s.inBase:
		parents = parents[1:]
	case s.own && stampOf(s.tip.Message).base == s.BaseSHA:
		parents = parents[:1]
	}
	commit, err := s.repo.CreateCommit(ctx, s.message(), tree, parents)
	if err != nil {
		return err
	}
	move := s.repo.FastForward
	if s.tip.SHA == "" {
		move = s.repo.CreateBranch
	}
	return overtaken(move(ctx, s.Branch, commit))
}
