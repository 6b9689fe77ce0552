package github

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"
)

// The kinds of failure, for [errors.Is].
var (
	// ErrNotFound is also GitHub's answer for what the token may not see.
	ErrNotFound = errors.New("not found on GitHub")
	// ErrUnauthorized means that the token or the App's key is wrong or has expired.
	ErrUnauthorized = errors.New("GitHub refused the credentials")
	// ErrPermission means that the token, or the installation, lacks a permission.
	ErrPermission = errors.New("a GitHub permission is missing")
	// ErrRejected means that the request conflicts with what is there, or is invalid.
	ErrRejected = errors.New("GitHub rejected the request")
	// ErrOutage means no usable answer. A write may have taken effect all the same.
	ErrOutage = errors.New("GitHub is unavailable")
)

// Error is a request that failed.
type Error struct {
	Kind    error  // one of the Err values
	Request string // method and path
	Status  int    // 0 if no answer came
	Message string // GitHub's words
	Needs   string // the permissions that GitHub would accept, if it names them
}

func (e *Error) Error() string {
	text := fmt.Sprintf("%v: %s: ", e.Kind, e.Request)
	if e.Status != 0 {
		text += fmt.Sprintf("%d ", e.Status)
	}
	text += e.Message
	if e.Needs != "" {
		text += " (needs " + e.Needs + ")"
	}
	return text
}

func (e *Error) Unwrap() error { return e.Kind }

// RateLimitError is a rate limit that lasts longer than [Options.MaxWait]. The request had no effect.
type RateLimitError struct {
	Request string
	RetryAt time.Time
}

func (e *RateLimitError) Error() string {
	return fmt.Sprintf("GitHub's rate limit is reached: %s: try again at %s", e.Request, e.RetryAt.UTC().Format(time.RFC3339))
}

// refusal describes an answer of 400 or above.
func refusal(request *http.Request, response *http.Response, body []byte) *Error {
	e := &Error{Kind: ErrRejected, Request: describe(request), Status: response.StatusCode, Message: clip(messageOf(body), 500)}
	if e.Message == "" {
		e.Message = http.StatusText(e.Status)
	}
	switch {
	case e.Status == http.StatusUnauthorized:
		e.Kind = ErrUnauthorized
	case e.Status == http.StatusForbidden:
		e.Kind, e.Needs = ErrPermission, response.Header.Get("X-Accepted-GitHub-Permissions")
	case e.Status == http.StatusNotFound || e.Status == http.StatusGone:
		e.Kind = ErrNotFound
	case e.Status >= 500 || e.Status == http.StatusRequestTimeout:
		e.Kind = ErrOutage
	}
	return e
}

// messageOf joins an error's message with its details, which are strings or objects.
func messageOf(body []byte) string {
	var answer struct {
		Message string
		Errors  []json.RawMessage
	}
	_ = json.Unmarshal(body, &answer) // a proxy's HTML has no message
	parts := []string{answer.Message}
	for _, raw := range answer.Errors {
		var detail struct{ Field, Code, Message string }
		if json.Unmarshal(raw, &detail) != nil {
			_ = json.Unmarshal(raw, &detail.Message)
		}
		if detail.Message == "" {
			detail.Message = strings.TrimSpace(detail.Field + " " + detail.Code)
		}
		parts = append(parts, detail.Message)
	}
	return strings.Join(parts, ": ")
}

// plain takes net/http's wrapping off an error, and with it the URL.
func plain(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}

// Tokens have no fixed length, and may hold dots.
var secretShapes = regexp.MustCompile(`\b(gh[pousr]_|github_pat_)[\w.-]{16,}|\beyJ[\w-]+\.[\w-]+\.[\w-]+`)

// The code of a manifest can be traded for the App's key.
var manifestCode = regexp.MustCompile(`/app-manifests/[^/]+`)

func describe(request *http.Request) string {
	return request.Method + " " + manifestCode.ReplaceAllString(request.URL.EscapedPath(), "/app-manifests/CODE")
}

// redact removes the request's own credential from a text, and whatever looks like another.
func redact(text string, request *http.Request) string {
	if _, secret, _ := strings.Cut(request.Header.Get("Authorization"), " "); secret != "" {
		text = strings.ReplaceAll(text, secret, "[redacted]")
	}
	return secretShapes.ReplaceAllString(text, "[redacted]")
}
