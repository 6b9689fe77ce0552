package promote

import (
	"time"

	"github.com/nextminor/nextminor/internal/config"
)

func (in Input) inWindow(rules config.Environment) []Check {
	if len(rules.Windows) == 0 {
		return nil
	}
	var next time.Time
	for _, w := range rules.Windows {
		opens, closes := w.Around(in.Now)
		if !opens.After(in.Now) {
			return []Check{{Rule: GateWindow, Outcome: Pass, Message: "a change window is open until " + minuteOf(closes), until: closes}}
		}
		if next.IsZero() || opens.Before(next) {
			next = opens
		}
	}
	return []Check{{Rule: GateWindow, Outcome: Wait, PassesAt: next.UTC(), Message: "no change window is open; this passes at " + Moment(next)}}
}
