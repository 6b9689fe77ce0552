package approval

import (
	"context"
	"encoding/json"

	"github.com/nextminor/nextminor/internal/github"
	"github.com/nextminor/nextminor/internal/rotate/state"
)

// Task sets a rotation's Deployments apart from those that hold evidence.
const Task = "nextminor:rotate"

// Deployments shows a rotation as a GitHub Deployment. It is a rotate.Tracker.
type Deployments struct{ Client *github.Client }

// Open makes one on the head of the newest pull request, which is what puts it in that pull request's timeline.
func (d Deployments) Open(ctx context.Context, record state.Record) (int64, error) {
	pull := newest(record)
	payload, err := json.Marshal(struct {
		SchemaVersion int    `json:"schemaVersion"`
		Digest        string `json:"digest"`
	}{1, record.Digest})
	if err != nil {
		return 0, err
	}
	deployment, err := d.Client.Repo(pull.Repo).CreateDeployment(ctx, github.Deployment{
		Ref: pull.Head, Environment: record.Cluster, Task: Task, Description: "Rotation of " + record.Cluster, Payload: payload,
	})
	return deployment.ID, err
}

// Show adds a status with the record's phase and message.
func (d Deployments) Show(ctx context.Context, record state.Record) error {
	status := github.DeploymentInProgress
	switch record.Phase {
	case state.Done:
		status = github.DeploymentSuccess
	case state.Halted:
		status = github.DeploymentFailure
	case state.Aborted:
		status = github.DeploymentError
	}
	return d.Client.Repo(newest(record).Repo).AddDeploymentStatus(ctx, record.Deployment, status, record.Message)
}

func newest(record state.Record) (newest state.PullRequest) {
	for _, pull := range record.Approval.PullRequests {
		if pull.Number > newest.Number {
			newest = pull
		}
	}
	return newest
}
