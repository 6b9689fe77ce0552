package queue

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"
	_ "modernc.org/sqlite" // the driver "sqlite"
)

// formatVersion is that of our table and of a Task. River versions its own tables.
const formatVersion = 1

// The statements are the same on both databases. Times are Unix milliseconds.
var schema = []string{
	`CREATE TABLE IF NOT EXISTS nextminor_format (version INTEGER PRIMARY KEY)`,
	`CREATE TABLE IF NOT EXISTS nextminor_subject (
		key          TEXT PRIMARY KEY,
		installation BIGINT NOT NULL,
		job          BIGINT NOT NULL,
		state        TEXT NOT NULL,
		task         TEXT NOT NULL,
		forced       INTEGER NOT NULL,
		touched      BIGINT NOT NULL,
		lease_job    BIGINT NOT NULL DEFAULT 0,
		lease_until  BIGINT NOT NULL DEFAULT 0,
		stamp        TEXT NOT NULL DEFAULT '')`,
	`CREATE INDEX IF NOT EXISTS nextminor_subject_backlog ON nextminor_subject (state, installation)`,
	fmt.Sprintf(`INSERT INTO nextminor_format VALUES (%d) ON CONFLICT DO NOTHING`, formatVersion),
}

// ErrAddress is a database URL that cannot be used. It never quotes the URL, which may hold a password.
var ErrAddress = errors.New("it must be a PostgreSQL URL, as in postgres://USER:PASSWORD@HOST/DATABASE")

type database struct {
	*sql.DB
	driver   riverdriver.Driver[*sql.Tx]
	postgres bool
}

// connect opens PostgreSQL at an address, or with none SQLite in a directory.
func connect(address, dir string) (database, error) {
	if address == "" {
		file := url.URL{Scheme: "file", OmitHost: true, Path: filepath.ToSlash(filepath.Join(dir, "jobs.db"))}
		db, err := sql.Open("sqlite", file.String()+"?_pragma=journal_mode(WAL)&_pragma=synchronous(NORMAL)&_pragma=busy_timeout(5000)&_txlock=immediate")
		if err != nil {
			return database{}, err
		}
		db.SetMaxOpenConns(1) // SQLite has one writer, and River's own work would race ours for it
		return database{db, riversqlite.New(db), false}, nil
	}
	settings, err := pgx.ParseConfig(address)
	if err != nil || !strings.HasPrefix(address, "postgres://") && !strings.HasPrefix(address, "postgresql://") {
		return database{}, ErrAddress
	}
	db := stdlib.OpenDB(*settings)
	db.SetMaxOpenConns(10)
	db.SetMaxIdleConns(10)
	return database{db, riverdatabasesql.New(db), true}, nil
}

func (db database) migrate(ctx context.Context, log *slog.Logger) error {
	if db.postgres { // replicas start together
		lock, err := db.BeginTx(ctx, nil)
		if err != nil {
			return err
		}
		defer func() { _ = lock.Rollback() }() // it only ends the lock
		if _, err := lock.ExecContext(ctx, `SELECT pg_advisory_xact_lock(hashtext('nextminor'))`); err != nil {
			return err
		}
	}
	var version int
	if _, err := db.ExecContext(ctx, schema[0]); err != nil {
		return err
	}
	if err := db.QueryRowContext(ctx, `SELECT COALESCE(MAX(version), 0) FROM nextminor_format`).Scan(&version); err != nil {
		return err
	}
	if version > formatVersion {
		return fmt.Errorf("it has format %d, and this nextminor-bot reads format %d; upgrade nextminor-bot", version, formatVersion)
	}
	migrator, err := rivermigrate.New(db.driver, &rivermigrate.Config{Logger: log})
	if err != nil {
		return err
	}
	if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return err
	}
	for _, statement := range schema[1:] {
		if _, err := db.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}
