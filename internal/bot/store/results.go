package store

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"
)

const (
	results    = "results"
	resultsFor = 24 * time.Hour
)

// Recall reads what Remember stored under a key, which must be a plain file name.
func (m *Mirror) Recall(key string, into any) bool {
	data, err := os.ReadFile(filepath.Join(m.dir, results, key))
	return err == nil && json.Unmarshal(data, into) == nil
}

// Remember keeps a result for a day, so that a review or a timer needs no second render.
func (m *Mirror) Remember(key string, value any) error {
	dir := filepath.Join(m.dir, results)
	data, err := json.Marshal(value)
	if err = errors.Join(err, os.MkdirAll(dir, 0o700)); err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, "tmp_")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), filepath.Join(dir, key))
}
