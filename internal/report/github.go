package report

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/nextminor/nextminor/internal/finding"
)

// The runner keeps ten annotations of each level per step, and cuts a message at
// 4,096 characters. The rest reach only the log, which shows no file or line.
const (
	maxAnnotations = 10
	maxAnnotation  = 4096
)

// The escapes of https://github.com/actions/runner/blob/main/src/Runner.Common/ActionCommand.cs
var (
	commandData     = strings.NewReplacer("%", "%25", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

func writeGitHub(out *bytes.Buffer, v view) { writeAnnotations(out, v, v.annotations(), v.summary()) }

// writeAnnotations writes workflow commands. The summary comes first, to be among the notices that are kept.
func writeAnnotations(out *bytes.Buffer, v view, annotations []Annotation, summary []string) {
	var commands bytes.Buffer
	used := map[finding.Severity]int{finding.Notice: 1}
	logOnly := 0
	for _, a := range annotations {
		used[a.Severity]++
		properties := "title=" + commandProperty.Replace(Printable(a.Title))
		if a.InTree() {
			properties = fmt.Sprintf("file=%s,line=%d,%s", commandProperty.Replace(Printable(a.Pos.File)), a.Pos.Line, properties)
		}
		if used[a.Severity] > maxAnnotations {
			logOnly++
		}
		if (used[a.Severity] > maxAnnotations || !a.InTree()) && a.Pos.File != "" {
			a.Lines[0] = v.place(a.Pos) + ": " + a.Lines[0]
		}
		writeCommand(&commands, a.Severity, properties, a.Lines...)
	}
	if logOnly > 0 {
		summary[0] += fmt.Sprintf(" GitHub shows %d annotations of each level; the log has %d more.", maxAnnotations, logOnly)
	}
	writeCommand(out, finding.Notice, "title=nextminor", summary...)
	out.Write(commands.Bytes())
}

func writeCommand(out *bytes.Buffer, level finding.Severity, properties string, lines ...string) {
	message := clip(strings.Join(each(lines, Printable), "\n"), maxAnnotation)
	fmt.Fprintf(out, "::%s %s::%s\n", level, properties, commandData.Replace(message))
}
