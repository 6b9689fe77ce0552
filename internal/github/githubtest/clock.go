package githubtest

import (
	"context"
	"time"
)

// Now is the time by which the server dates things and expires tokens. It starts as the real one.
func (s *Server) Now() time.Time {
	defer s.lock()()
	return s.now()
}

func (s *Server) now() time.Time {
	now := s.stopped
	if now.IsZero() {
		now = time.Now()
	}
	return now.Add(s.ahead).UTC().Truncate(time.Second)
}

// SetTime stops the clock at a time.
func (s *Server) SetTime(now time.Time) {
	defer s.lock()()
	s.stopped, s.ahead = now, 0
}

// Advance moves the clock on, stopped or not.
func (s *Server) Advance(d time.Duration) {
	defer s.lock()()
	s.ahead += d
}

// Sleep is [Server.Advance] in the shape of a client's sleep.
func (s *Server) Sleep(ctx context.Context, d time.Duration) error {
	s.Advance(d)
	return ctx.Err()
}
