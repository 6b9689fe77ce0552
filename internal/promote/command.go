package promote

import (
	"regexp"
	"strings"
)

// Command is a line of a comment that is addressed to nextminor.
type Command struct {
	// Verb is in lower case. It may be any word, or none.
	Verb string
	// Commit is set if the rest starts with a whole commit id, which a short one could not be trusted for.
	Commit string
	Rest   string
}

var (
	commandLine = regexp.MustCompile(`(?i)^ {0,3}/nextminor(?:[\s\x{a0}]+([^\s\x{a0}]+)(.*))?$`)
	hidden      = regexp.MustCompile(`(?s)<!--.*?(-->|$)`)
	commitFirst = regexp.MustCompile(`(?i)^([0-9a-f]{64}|[0-9a-f]{40})\b:?(.*)$`)
)

var shortID = regexp.MustCompile(`(?i)^[0-9a-f]{7,39}\b`)

// ShortID is the start of a commit id with which the rest begins, or "". A word such as "defaced" is none.
func (c Command) ShortID() string {
	if id := shortID.FindString(c.Rest); strings.ContainsAny(id, "0123456789") {
		return strings.ToLower(id)
	}
	return ""
}

// ParseCommand finds the first command in a comment. One in a quotation, a code block or hidden text is only a mention.
func ParseCommand(comment string) (Command, bool) {
	fenced := false
	for line := range strings.Lines(hidden.ReplaceAllString(comment, "-")) {
		line = strings.TrimRight(line, " \t\r\n")
		if start := strings.TrimSpace(line); strings.HasPrefix(start, "```") || strings.HasPrefix(start, "~~~") {
			fenced = !fenced
		}
		m := commandLine.FindStringSubmatch(line)
		if m == nil || fenced {
			continue
		}
		c := Command{Verb: strings.ToLower(strings.TrimSuffix(m[1], ":")), Rest: strings.TrimSpace(m[2])}
		if m := commitFirst.FindStringSubmatch(c.Rest); m != nil {
			c.Commit, c.Rest = strings.ToLower(m[1]), strings.TrimSpace(m[2])
		}
		return c, true
	}
	return Command{}, false
}
