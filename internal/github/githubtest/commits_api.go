package githubtest

import (
	"net/http"
	"strconv"
	"strings"
)

func getBranch(r *request) reply {
	name := r.PathValue("branch")
	if r.repo.branches[name] == "" {
		return refuse(http.StatusNotFound, "Branch not found")
	}
	return success(object{"name": name, "commit": object{"sha": r.repo.branches[name]}, "protected": r.repo.protected[name]})
}

func getRules(r *request) reply {
	return page(r, "", r.repo.rules[r.PathValue("branch")], func(rule string) object { return object{"type": rule} })
}

func noCommit(name string) reply {
	return refuse(http.StatusUnprocessableEntity, "No commit found for SHA: "+name)
}

func getCommit(r *request) reply {
	sha := r.repo.resolve(r.PathValue("ref"), "commit")
	if sha == "" {
		return noCommit(r.PathValue("ref"))
	}
	fields := strings.SplitN(r.repo.git("log", "-1", "--format=%T%x00%P%x00%ae%x00%ce%x00%B", sha), "\x00", 5)
	parents := []object{}
	for parent := range strings.FieldsSeq(fields[1]) {
		parents = append(parents, object{"sha": parent})
	}
	account := func(address string) object {
		if login, known := strings.CutSuffix(address, addressDomain); known {
			return r.s.userJSON(login)
		}
		return nil
	}
	return success(object{
		"sha": sha, "parents": parents, "author": account(fields[2]), "committer": account(fields[3]),
		"commit": object{"message": fields[4], "tree": object{"sha": fields[0]}, "verification": object{"verified": r.repo.verified[sha]}},
	})
}

func compareCommits(r *request) reply {
	from, to, _ := strings.Cut(r.PathValue("basehead"), "...")
	base, head := r.repo.resolve(from, "commit"), r.repo.resolve(to, "commit")
	common, err := r.repo.try("", "merge-base", base, head)
	if err != nil {
		return notFound()
	}
	status := "diverged"
	switch common = strings.TrimSpace(common); {
	case base == head:
		status = "identical"
	case common == base:
		status = "ahead"
	case common == head:
		status = "behind"
	}
	ahead, _ := strconv.Atoi(r.repo.git("rev-list", "--count", base+".."+head))
	return success(object{"status": status, "ahead_by": ahead, "merge_base_commit": object{"sha": common}})
}
