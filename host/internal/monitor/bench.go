package monitor

import (
	"context"
	"image"
	"image/png"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/monitor/draft"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

// maxUndo is how many steps of a calibration can be taken back.
const maxUndo = 50

// A request holds the arguments of any call. Each reads the few that it needs.
type request struct {
	Source string         `json:"source"`
	Region *config.Region `json:"region"`
	Rows   int            `json:"rows"`
	Cols   int            `json:"cols"`
	Snap   bool           `json:"snap"`
	Cell   sdk.Cell       `json:"cell"`
	Name   string         `json:"name"`
	To     string         `json:"to"`
}

func (r request) layout() vision.Layout {
	return vision.Layout{Region: r.Region.Rect(), Rows: r.Rows, Cols: r.Cols}
}

// A bench holds the calibration that is being made by hand. It is kept here and not in the page,
// so that a reload loses nothing.
type bench struct {
	file   File
	camera Camera
	looks  sdk.Looks
	// running says that a run may have moved on since the picture was taken.
	running bool

	mu    sync.Mutex
	steps []draft.Draft // on the latest picture, the current one last
	shots int
	// edited says that the person has changed something that is not saved, and saved that all is.
	edited, saved bool
}

func (b *bench) serve(mux *http.ServeMux) {
	mux.HandleFunc("GET /draft/picture", b.servePicture)
	call := func(name string, do func(context.Context, request) error) {
		handle(mux, "draft/"+name, func(ctx context.Context, r request) (any, error) {
			b.mu.Lock()
			defer b.mu.Unlock()
			if len(b.steps) == 0 && name != "open" {
				return nil, problem.New("reload the page", "there is no picture yet")
			}
			if err := do(ctx, r); err != nil {
				return nil, err
			}
			return b.sheet(), nil
		})
	}
	call("open", b.open)
	call("retake", b.retake)
	call("undo", func(context.Context, request) error {
		b.steps, b.edited, b.saved = b.steps[:max(1, len(b.steps)-1)], true, false
		return nil
	})
	call("save", func(context.Context, request) error {
		err := b.file.save(b.current().Save)
		if err == nil {
			b.edited, b.saved = false, true
		}
		return err
	})
	for name, edit := range map[string]func(draft.Draft, request) (draft.Draft, error){
		"place":   place,
		"snap":    func(d draft.Draft, r request) (draft.Draft, error) { return d.Snap(r.layout()) },
		"relearn": func(d draft.Draft, _ request) (draft.Draft, error) { return d.Relearn(), nil },
		"rename":  func(d draft.Draft, r request) (draft.Draft, error) { return d.Rename(r.Name, strings.TrimSpace(r.To)) },
		"merge":   func(d draft.Draft, r request) (draft.Draft, error) { return d.Merge(r.Name, r.To) },
		"teach":   func(d draft.Draft, r request) (draft.Draft, error) { return d.Teach(r.Cell, strings.TrimSpace(r.Name)) },
	} {
		call(name, func(_ context.Context, r request) error {
			next, err := edit(b.current(), r)
			if err == nil {
				b.steps, b.edited, b.saved = append(slices.Clone(b.steps[max(0, len(b.steps)-maxUndo):]), next), true, false
			}
			return err
		})
	}
}

// place snaps if it is asked to and finds a grid, which may have other rows and columns than
// were given. Otherwise the box stays as it was drawn.
func place(d draft.Draft, r request) (draft.Draft, error) {
	if layout := r.layout(); r.Snap && !layout.Region.Empty() {
		for _, rough := range slices.Compact([]vision.Layout{layout, {Region: layout.Region}}) {
			if snapped, err := d.Snap(rough); err == nil {
				return snapped, nil
			}
		}
	}
	return d.Place(r.layout())
}

func (b *bench) current() draft.Draft { return b.steps[len(b.steps)-1] }

// open starts from the present, unless that would lose the person's work.
func (b *bench) open(ctx context.Context, _ request) error {
	if b.edited || len(b.steps) > 0 && !b.running {
		return nil
	}
	shot, known, err := b.camera.Take(ctx, "")
	if err == nil {
		b.start(draft.New(shot, known, b.looks))
	}
	return err
}

func (b *bench) retake(ctx context.Context, r request) error {
	shot, _, err := b.camera.Take(ctx, r.Source)
	if err != nil {
		return err
	}
	d := b.current()
	if d.Shot.Source == shot.Source { // the window may have moved
		d.Layout.Region = d.Layout.Region.Add(shot.Window.Content.Min.Sub(d.Shot.Window.Content.Min))
	}
	b.start(d.Retake(shot))
	b.edited = true
	return nil
}

func (b *bench) start(d draft.Draft) { b.steps, b.shots, b.saved = []draft.Draft{d}, b.shots+1, false }

func (b *bench) servePicture(w http.ResponseWriter, r *http.Request) {
	var picture *image.RGBA
	b.mu.Lock()
	if len(b.steps) > 0 {
		picture = b.current().Shot.Picture()
	}
	b.mu.Unlock()
	if picture == nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "image/png")
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, picture) // nobody is left to tell
}

// A sheet is a draft for the page.
type sheet struct {
	// Shot changes with the picture, whose place on the screen is Area.
	Shot    int            `json:"shot"`
	Area    *config.Region `json:"area"`
	Source  string         `json:"source"`
	Sources []draft.Source `json:"sources"`

	Region *config.Region `json:"region"`
	Rows   int            `json:"rows"`
	Cols   int            `json:"cols"`

	Board      *board      `json:"board"`
	Separation *separation `json:"separation"`
	Trouble    *fault      `json:"trouble"`
	CanUndo    bool        `json:"canUndo"`
	Saved      bool        `json:"saved"`
}

type separation struct {
	A      string  `json:"a"`
	B      string  `json:"b"`
	Margin float64 `json:"margin"`
	Grade  string  `json:"grade"`
}

func (b *bench) sheet() sheet {
	d := b.current()
	s := sheet{
		Shot: b.shots, Area: config.RegionOf(d.Shot.Picture().Rect), Source: d.Shot.Source, Sources: append([]draft.Source{}, d.Shot.Sources...),
		Rows: d.Layout.Rows, Cols: d.Layout.Cols, Board: newBoard(d.Read()), Trouble: newFault(d.Trouble),
		CanUndo: len(b.steps) > 1, Saved: b.saved,
	}
	if !d.Layout.Region.Empty() {
		s.Region = config.RegionOf(d.Layout.Region)
	}
	if s.Board != nil {
		if apart := separation(d.Model.Separation()); apart.A != "" {
			s.Separation = &apart
		}
	}
	return s
}
