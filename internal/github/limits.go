package github

import (
	"strings"
	"unicode/utf8"
)

// GitHub's limits on texts. It counts some in characters and some in bytes; clipping to bytes meets both.
const (
	MaxBody    = 65536 // of a comment or a pull request
	MaxSummary = 65535 // of a check's summary, and of its text

	maxTitle             = 255
	maxAnnotationMessage = 64000
	maxButtonLabel       = 20
	maxButtonDescription = 40
	maxButtonID          = 20
	maxStatusDescription = 140
)

// clip makes a text valid UTF-8 of at most limit bytes, and shows where it cut.
func clip(text string, limit int) string {
	const mark = "…"
	text = strings.ToValidUTF8(text, "\uFFFD")
	if len(text) <= limit {
		return text
	}
	end := limit - len(mark)
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + mark
}

// optional leaves a zero value out of a request.
func optional[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
