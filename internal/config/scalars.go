package config

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var withDays = regexp.MustCompile(`^(?:(\d{1,4})d)?(\d.*)?$`)

// parseDuration reads Go's durations, and days before them: 90m, 48h, 2d12h.
func parseDuration(text string) (time.Duration, error) {
	if m := withDays.FindStringSubmatch(text); m != nil {
		days, _ := strconv.Atoi(m[1]) // "" is none
		if rest, err := time.ParseDuration(m[2]); err == nil || m[2] == "" {
			return time.Duration(days)*24*time.Hour + rest, nil
		}
	}
	return 0, fmt.Errorf("%q is not a length of time; write it as 90m, 48h or 7d", text)
}

func parseBool(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, fmt.Errorf("%q is neither true nor false", text)
}

func parseCount(text string) (int, error) {
	count, err := strconv.ParseUint(text, 10, 16)
	if err != nil {
		return 0, fmt.Errorf("%q is not a whole number, 0 or more", text)
	}
	return int(count), nil
}

// oneOf reads one of a few words.
func oneOf[T ~string](words ...T) func(string) (T, error) {
	return func(text string) (T, error) {
		if slices.Contains(words, T(text)) {
			return T(text), nil
		}
		names := make([]string, len(words))
		for i, word := range words {
			names[i] = string(word)
		}
		return "", fmt.Errorf("%q is not one of %s", text, strings.Join(names, ", "))
	}
}
