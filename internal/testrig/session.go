package testrig

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"
)

// T is what the rig needs of a test. A demo or a benchmark gets one from Session.
type T interface {
	Helper()
	Context() context.Context
	TempDir() string
	Cleanup(func())
	Skip(args ...any)
	Fatal(args ...any)
	Fatalf(format string, args ...any)
}

// Session runs work outside a test. It returns what work gave to Fatal or Skip,
// once all that work started has stopped.
func Session(ctx context.Context, work func(T)) error {
	ctx, cancel := context.WithCancel(ctx)
	s := &session{ctx: ctx}
	done := make(chan struct{})
	go func() { // Fatal ends a goroutine, as it does in a test
		defer close(done)
		work(s)
	}()
	<-done
	cancel()
	for _, cleanup := range slices.Backward(s.cleanups) {
		cleanup()
	}
	return s.err
}

type session struct {
	ctx      context.Context
	mu       sync.Mutex
	cleanups []func()
	err      error
}

func (s *session) Helper()                  {}
func (s *session) Context() context.Context { return s.ctx }
func (s *session) Skip(args ...any)         { s.Fatal(args...) }

func (s *session) Fatalf(format string, args ...any) { s.Fatal(fmt.Sprintf(format, args...)) }

func (s *session) Fatal(args ...any) {
	s.mu.Lock()
	s.err = errors.Join(s.err, errors.New(fmt.Sprint(args...)))
	s.mu.Unlock()
	runtime.Goexit()
}

func (s *session) Cleanup(cleanup func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cleanups = append(s.cleanups, cleanup)
}

func (s *session) TempDir() string {
	dir, err := os.MkdirTemp("", "nextminor-rig")
	if err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() { _ = os.RemoveAll(dir) }) // the system clears what is left
	return dir
}
