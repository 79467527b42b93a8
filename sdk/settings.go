package sdk

import (
	"context"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/internal/settings"
)

// A Validator is a part with settings that tags alone cannot check.
type Validator interface {
	// Validate is called once the settings are decoded, also by "gridpilot check". It should
	// start nothing and write nothing. An [*Error] with a Key gets the file and line.
	Validate() error
}

// A Starter is a part that has work to do before its first use.
type Starter interface {
	// Start is called after Validate, and only if the part will be used. ctx bounds only the
	// call. If the part is an [io.Closer], Close follows even when Start fails.
	Start(ctx context.Context, seed uint64) error
}

// An Error is a failure worded for the user. Any method of a part may return a pointer to
// one. It has three string fields:
//
//   - Message names the cause.
//   - Hint, if set, says what to do about it.
//   - Key, if set, is the setting at fault, dotted and counted from the part's own section, such
//     as "weights.cascade". The host then reports an error in the config, with file and line.
type Error = problem.Error

// A Path is a setting that names a file or folder. The config gives it relative to its own
// folder, or from "~"; the part receives it absolute, or empty.
type Path string

// A Span is a setting for a range of durations: "300ms..1.8s", or "1s" for both ends.
type Span struct {
	// Min and Max are its ends.
	Min, Max time.Duration
}

// Pick returns a duration in the span.
func (s Span) Pick(r *rand.Rand) time.Duration {
	return s.Min + time.Duration(r.Float64()*float64(s.Max-s.Min))
}

// MarshalText returns the span as a config writes it.
func (s Span) MarshalText() ([]byte, error) {
	if s.Min == s.Max {
		return []byte(s.Min.String()), nil
	}
	return fmt.Appendf(nil, "%v..%v", s.Min, s.Max), nil
}

// UnmarshalText reads the span as a config writes it.
func (s *Span) UnmarshalText(text []byte) error {
	low, high, isRange := strings.Cut(strings.ToLower(strings.ReplaceAll(string(text), " ", "")), "..")
	if !isRange {
		high = low
	}
	from, errFrom := time.ParseDuration(low)
	to, errTo := time.ParseDuration(high)
	switch {
	case errFrom != nil || errTo != nil:
		return &Error{
			Message: fmt.Sprintf("%q is neither a duration with a unit nor a range of two", text),
			Hint:    "write 500ms, or 300ms..1.8s",
		}
	case from < 0 || to < from:
		return &Error{
			Message: fmt.Sprintf("%q is negative or runs backwards", text),
			Hint:    "put the shorter duration first, as in 300ms..1.8s",
		}
	}
	*s = Span{Min: from, Max: to}
	return nil
}

// codec knows the SDK's own kinds of setting. Paths are relative to dir.
func codec(dir string) settings.Codec {
	return settings.Codec{
		reflect.TypeFor[Path]():          settings.PathForm[Path](dir),
		reflect.TypeFor[SolverSection](): {Decode: decodeSection, Schema: settings.Schema{Ref: settings.SolverRef}},
	}
}

// DecodeSettings lays a YAML section over the settings of a part and validates them, as
// [Serve] does when the host opens that part. It is for tests, and for a program that uses a
// part without the host. Paths are relative to dir.
func DecodeSettings(part any, section, dir string) error {
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte(section), &doc); err != nil {
		return err
	}
	if len(doc.Content) > 0 {
		if err := codec(dir).Decode(doc.Content[0], part); err != nil {
			return err
		}
	}
	if v, ok := part.(Validator); ok {
		return v.Validate()
	}
	return nil
}
