package repeats

import (
	"context"
	"fmt"
	"log/slog"
)

type exemption struct{}

// Exempt returns a context whose log records are never held back. It suits the answer to something
// that the user has just done.
func Exempt(ctx context.Context) context.Context { return context.WithValue(ctx, exemption{}, true) }

// Handler returns a handler that passes records through the filter. Those with one message are one
// thing, whatever their own attributes. A logger with attributes stands for one process of another
// program, and its things are its own. Numbers in a message count only there, and in a warning. A
// record that stands for several gains the attribute "times".
func (f *Filter) Handler(next slog.Handler) slog.Handler { return handler{Handler: next, filter: f} }

type handler struct {
	slog.Handler
	filter *Filter
	// source is zero for the logger without attributes.
	source int64
}

func (h handler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return handler{h.Handler.WithAttrs(attrs), h.filter, h.filter.sources.Add(1)}
}

func (h handler) WithGroup(name string) slog.Handler {
	return handler{h.Handler.WithGroup(name), h.filter, h.source}
}

func (h handler) Handle(ctx context.Context, record slog.Record) error {
	if ctx.Value(exemption{}) != nil {
		return h.Handler.Handle(ctx, record)
	}
	key := record.Message
	if record.Level < slog.LevelWarn && h.source == 0 {
		key = Gist(key)
	}
	record = record.Clone()
	h.filter.Say(fmt.Sprint(h.source, " ", key), func(times int) {
		if times > 1 {
			record.AddAttrs(slog.Int("times", times))
		}
		_ = h.Handler.Handle(ctx, record) // a logger drops the error too
	})
	return nil
}
