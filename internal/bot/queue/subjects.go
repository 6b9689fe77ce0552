package queue

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"time"
)

// Stamp gives what the last finished run of a task's key returned, or "". It only ever saves work.
func (q *Queue) Stamp(ctx context.Context, task Task) (stamp string, err error) {
	err = q.db.QueryRowContext(ctx, `SELECT stamp FROM nextminor_subject WHERE key = $1`, task.key()).Scan(&stamp)
	if errors.Is(err, sql.ErrNoRows) {
		return "", nil
	}
	return stamp, err
}

// Timed lists the tasks of a repository that have a timer.
func (q *Queue) Timed(ctx context.Context, installation int64, repo string) (tasks []Task, err error) {
	prefix := laterPrefix + Task{Installation: installation, Repo: repo}.repoKey()
	rows, err := q.db.QueryContext(ctx, `SELECT task FROM nextminor_subject WHERE state = $1 AND installation = $2 AND substr(key, 1, $3) = $4`,
		timed, installation, len(prefix), prefix)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var text []byte
		var task Task
		if err := rows.Scan(&text); err != nil {
			return nil, err
		}
		if err := json.Unmarshal(text, &task); err != nil {
			return nil, err
		}
		tasks = append(tasks, task)
	}
	return tasks, rows.Err()
}

// Backlog counts the tasks that wait or run. It fails if the database does not answer.
func (q *Queue) Backlog(ctx context.Context) (count int, err error) {
	err = q.db.QueryRowContext(ctx, `SELECT COUNT(*) FROM nextminor_subject WHERE state = $1`, due).Scan(&count)
	return count, err
}

// Tidy forgets the stamps that are older than a time.
func (q *Queue) Tidy(ctx context.Context, before time.Time) error {
	_, err := q.db.ExecContext(ctx, `DELETE FROM nextminor_subject WHERE state = $1 AND touched < $2`, done, before.UnixMilli())
	return err
}
