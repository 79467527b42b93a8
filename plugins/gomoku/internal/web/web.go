// Package web is the page on which people play: its files, and the calls that it makes.
//
// The page keeps nothing but preferences. It draws the states that "events" streams to it and
// posts what the person does, so a reload, or a second tab, loses nothing.
package web

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"path"
	"strconv"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/record"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/referee"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/session"
	"github.com/gridpilot/gridpilot/sdk"
)

//go:embed web
var assets embed.FS

// A request holds the arguments of any call. Each reads the few that it needs.
type request struct {
	match.Step
	Ply int `json:"ply"`
	// Line is the moves to a position, and MS the time to search it.
	Line  []sdk.Cell      `json:"line"`
	MS    int32           `json:"ms"`
	Spec  match.Spec      `json:"spec"`
	Offer match.OfferKind `json:"offer"`
	Name  string          `json:"name"`
}

// Handler serves the page of a session. It checks no credentials: package page does.
func Handler(s *session.Session) http.Handler {
	mux := http.NewServeMux()
	static, _ := fs.Sub(assets, "web") // the name is valid
	files := http.FileServerFS(static)
	mux.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		if path.Ext(r.URL.Path) == ".js" { // Windows' registry may call it plain text, which no module may be
			w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		}
		files.ServeHTTP(w, r)
	})
	mux.HandleFunc("GET /events", func(w http.ResponseWriter, r *http.Request) { stream(s, w, r) })
	mux.HandleFunc("POST /count", func(w http.ResponseWriter, r *http.Request) {
		_, games, _ := readRecord(r) // a fault is reported when the game is loaded
		reply(w, map[string]int{"games": max(games, 1)}, nil)
	})
	mux.HandleFunc("POST /load", func(w http.ResponseWriter, r *http.Request) { reply(w, nil, load(s, r)) })
	call := func(name string, f func(context.Context, request) (any, error)) {
		mux.HandleFunc("POST /"+name, func(w http.ResponseWriter, r *http.Request) {
			var req request
			if err := json.NewDecoder(r.Body).Decode(&req); err != nil {
				reply(w, nil, fmt.Errorf("reading the request: %w", err))
				return
			}
			answer, err := f(r.Context(), req)
			reply(w, answer, err)
		})
	}
	call("play", func(ctx context.Context, r request) (any, error) { return nil, s.Play(ctx, r.Ply, r.Step) })
	call("start", func(ctx context.Context, r request) (any, error) { return nil, s.Start(ctx, r.Spec) })
	call("resume", func(ctx context.Context, r request) (any, error) { return nil, s.Resume(ctx, r.Name) })
	call("resumable", func(ctx context.Context, _ request) (any, error) { return s.FindResumable(ctx), nil })
	call("hint", func(ctx context.Context, r request) (any, error) { return s.Hint(ctx, r.Line) })
	call("heatmap", func(ctx context.Context, r request) (any, error) { return s.HeatMap(ctx, r.Line) })
	call("analyse", func(ctx context.Context, r request) (any, error) {
		return s.Analyse(ctx, r.Line, time.Duration(r.MS)*time.Millisecond)
	})
	call("marks", func(_ context.Context, r request) (any, error) {
		game, err := s.Replay(r.Line)
		if err != nil {
			return nil, err
		}
		return marksOf(game), nil
	})
	for _, verb := range []referee.Verb{
		referee.Undo, referee.Redo, referee.Rewind, referee.Resign, referee.Rematch, referee.Offer, referee.Accept, referee.Decline,
	} {
		call(string(verb), func(ctx context.Context, r request) (any, error) {
			return nil, s.Do(ctx, referee.Action{Verb: verb, Ply: r.Ply, Offer: r.Offer})
		})
	}
	for name, f := range map[string]func(context.Context) error{"review": s.Review, "leave": s.Leave, "quit": s.Quit} {
		call(name, func(ctx context.Context, _ request) (any, error) { return nil, f(ctx) })
	}
	return mux
}

func reply(w http.ResponseWriter, answer any, err error) {
	w.Header().Set("Content-Type", "application/json")
	if err != nil {
		w.WriteHeader(http.StatusBadRequest)
		answer = map[string]string{"error": err.Error()}
	}
	_ = json.NewEncoder(w).Encode(answer) // a page that has gone needs no answer
}

func load(s *session.Session, r *http.Request) error {
	rec, _, err := readRecord(r)
	if err != nil {
		return err
	}
	m, _, err := match.FromRecord(rec)
	if err != nil {
		return err
	}
	return s.Open(r.Context(), m)
}

// readRecord takes a record as bytes, since only the parser can tell its encoding.
func readRecord(r *http.Request) (rec record.Record, games int, err error) {
	query := r.URL.Query()
	var opts record.Options
	if err := opts.Rule.UnmarshalText([]byte(query.Get("rule"))); err != nil {
		return rec, 0, err
	}
	opts.Size, _ = strconv.Atoi(query.Get("size"))   // zero is refused where a size is needed
	opts.Index, _ = strconv.Atoi(query.Get("index")) // the first, unless another is asked for
	data, err := io.ReadAll(io.LimitReader(r.Body, record.MaxBytes+1))
	if err != nil {
		return rec, 0, err
	}
	return record.Parse(data, opts)
}

// stream sends the session's states as server-sent events. A slow page skips to the latest.
func stream(s *session.Session, w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	s.FindResumable(r.Context()) // a run that was still ending when this one began has let go of its match
	for {
		snapshot, newer := s.Watch()
		if snapshot != nil {
			data, _ := json.Marshal(newView(snapshot)) // no field can fail
			_, err := fmt.Fprintf(w, "data: %s\n\n", data)
			if err != nil || http.NewResponseController(w).Flush() != nil || snapshot.Last {
				return
			}
		}
		select {
		case <-newer:
		case <-r.Context().Done():
			return
		}
	}
}
