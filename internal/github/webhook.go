package github

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// MaxDelivery is the size of the largest webhook that GitHub sends.
const MaxDelivery = 25 << 20

// The ways in which a delivery is refused.
var (
	ErrNoSecret     = errors.New("the webhook secret is empty")
	ErrSignature    = errors.New("the webhook's signature is missing or wrong")
	ErrTooLarge     = errors.New("the webhook is larger than any that GitHub sends")
	ErrUnknownEvent = errors.New("the event is of no interest")
	ErrMalformed    = errors.New("the webhook is malformed")
)

// VerifySignature checks the value of X-Hub-Signature-256. go-github's own check
// accepts anything when the secret is empty, and falls back to SHA-1.
func VerifySignature(secret, signature string, body []byte) error {
	if secret == "" {
		return ErrNoSecret
	}
	digits, isSHA256 := strings.CutPrefix(signature, "sha256=")
	given, err := hex.DecodeString(digits)
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(body)
	if !isSHA256 || err != nil || !hmac.Equal(given, mac.Sum(nil)) {
		return ErrSignature
	}
	return nil
}

// ReadDelivery reads a webhook within [MaxDelivery], verifies it, and only then parses it.
func ReadDelivery(request *http.Request, secret string) (Event, error) {
	if request.ContentLength > MaxDelivery {
		return Event{}, ErrTooLarge
	}
	body, err := io.ReadAll(http.MaxBytesReader(nil, request.Body, MaxDelivery))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return Event{}, ErrTooLarge
	}
	if err != nil {
		return Event{}, fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	if err := VerifySignature(secret, request.Header.Get("X-Hub-Signature-256"), body); err != nil {
		return Event{}, err
	}
	event, err := ParseEvent(request.Header.Get("X-GitHub-Event"), body)
	event.Delivery = request.Header.Get("X-GitHub-Delivery")
	return event, err
}
