package monitor

import (
	"context"
	"image/png"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/gridpilot/gridpilot/host/internal/board"
	"github.com/gridpilot/gridpilot/host/internal/monitor/draft"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

// maxUndo is how many steps of a calibration can be taken back.
const maxUndo = 50

// A Capture takes a picture of a [draft.Source], or of the likeliest if source is empty. It also
// returns what is known of the board, with its region in the picture's pixels.
type Capture func(ctx context.Context, source string) (draft.Shot, board.Calibration, error)

// An editor holds the one draft that all pages share. Each change makes a new revision, and a
// call from a page that shows an older one is refused.
type editor struct {
	monitor *Monitor
	capture Capture
	looks   sdk.Looks

	mu              sync.Mutex
	steps           []draft.Draft // on the latest picture, the current one last
	revision, shots int
	// kept is the outcome that needs no saving: the one at the start, or at the last save.
	kept  draft.Outcome
	saved *saveResult
}

// serve adds the editor's calls to mux. Each answers with the draft as it then is.
func (e *editor) serve(mux *http.ServeMux) {
	mux.HandleFunc("GET /draft/picture", e.servePicture)
	mux.HandleFunc("GET /draft/button", e.monitor.serveButton)
	calls := map[string]func(context.Context, request) error{
		"open": e.open, "retake": e.retake, "undo": e.undo, "save": e.save, "add-button": e.addButton, "remove-button": e.removeButton,
		"place": e.step(func(d draft.Draft, r request) (draft.Draft, error) {
			return d.Mark(vision.Layout{Region: r.Region.Rect(), Rows: r.Rows, Cols: r.Cols}, r.Snap)
		}),
		"find":    e.step(func(d draft.Draft, _ request) (draft.Draft, error) { return d.Snap(vision.Layout{}) }),
		"relearn": e.step(func(d draft.Draft, _ request) (draft.Draft, error) { return d.Relearn(), nil }),
		"rename":  e.step(func(d draft.Draft, r request) (draft.Draft, error) { return d.Rename(r.Name, strings.TrimSpace(r.To)) }),
		"merge":   e.step(func(d draft.Draft, r request) (draft.Draft, error) { return d.Merge(r.Name, r.To) }),
		"teach":   e.step(func(d draft.Draft, r request) (draft.Draft, error) { return d.Teach(r.lesson()) }),

		"mark-readout": e.step(func(d draft.Draft, r request) (draft.Draft, error) { return d.MarkReadout(r.Name, r.Region.Rect()) }),
		"rename-readout": e.step(func(d draft.Draft, r request) (draft.Draft, error) {
			return d.RenameReadout(r.Name, strings.TrimSpace(r.To))
		}),
		"remove-readout": e.step(func(d draft.Draft, r request) (draft.Draft, error) { return d.RemoveReadout(r.Name) }),
		"teach-readout":  e.step(func(d draft.Draft, r request) (draft.Draft, error) { return d.TeachReadout(r.Name, r.Text) }),
		"forget-digits":  e.step(func(d draft.Draft, _ request) (draft.Draft, error) { return d.ForgetDigits(), nil }),
	}
	for name, do := range calls {
		handle(mux, "draft/"+name, func(ctx context.Context, r request) (any, error) {
			e.mu.Lock()
			defer e.mu.Unlock()
			if name != "open" && (len(e.steps) == 0 || r.Revision != e.revision) {
				return nil, problem.New("look at it, and try again", "the calibration was changed in another tab")
			}
			if err := do(ctx, r); err != nil {
				return nil, err
			}
			e.revision++
			view := e.view()
			e.monitor.lease.edited(view.Unsaved)
			e.monitor.update(func() { e.monitor.now.draft, e.monitor.now.movedOn = view, false })
			return view, nil
		})
	}
}

// lesson returns what a call to teach says of its cell.
func (r request) lesson() vision.Lesson {
	first := func(text string) sdk.Piece { return sdk.Piece((text + "\x00")[0]) }
	lesson := vision.Lesson{Cell: r.Cell, Kind: strings.TrimSpace(r.Name), Piece: first(r.Piece), Marks: map[sdk.Layer]sdk.Piece{}}
	for layer, mark := range r.Marks {
		lesson.Marks[layer] = first(mark)
	}
	return lesson
}

func (e *editor) current() draft.Draft { return e.steps[len(e.steps)-1] }

func (e *editor) unsaved() bool { return len(e.steps) > 0 && e.current().Outcome() != e.kept }

// step returns a call that makes an edit which can be undone.
func (e *editor) step(edit func(draft.Draft, request) (draft.Draft, error)) func(context.Context, request) error {
	return func(_ context.Context, r request) error {
		next, err := edit(e.current(), r)
		if err == nil {
			e.steps = append(slices.Clone(e.steps[max(0, len(e.steps)-maxUndo):]), next)
		}
		return err
	}
}

func (e *editor) undo(context.Context, request) error {
	e.steps = e.steps[:max(1, len(e.steps)-1)]
	return nil
}

// open starts a draft, unless there is one that is unsaved or still current.
func (e *editor) open(ctx context.Context, r request) error {
	e.monitor.pause()
	if now, _ := e.monitor.snapshot(); e.unsaved() || len(e.steps) > 0 && !now.movedOn {
		return nil
	}
	shot, known, err := e.capture(ctx, r.Source)
	if err != nil {
		return err
	}
	given := draft.New(shot, known, e.looks)
	if cfg := e.monitor.file.current(); cfg != nil {
		given = given.Anchor(board.Typed(cfg))
	}
	e.start(given.Retake(shot))
	e.kept, e.saved = given.Outcome(), nil
	if e.monitor.run != nil { // a run finds its board again by itself
		e.kept = e.current().Outcome()
	}
	return nil
}

func (e *editor) retake(ctx context.Context, r request) error {
	e.monitor.pause()
	shot, _, err := e.capture(ctx, r.Source)
	if err == nil {
		e.start(e.current().Retake(shot))
	}
	return err
}

func (e *editor) start(d draft.Draft) { e.steps, e.shots = []draft.Draft{d}, e.shots+1 }

func (e *editor) save(context.Context, request) error {
	d := e.current()
	saved, err := e.monitor.save(d.Save)
	if err == nil {
		e.kept, e.saved = d.Outcome(), saved
	}
	return err
}

func (e *editor) servePicture(w http.ResponseWriter, r *http.Request) {
	now, _ := e.monitor.snapshot()
	if now.draft == nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "image/png")
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, now.draft.picture) // fails only if the page has gone
}
