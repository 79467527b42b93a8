package record

import (
	"fmt"
	"log/slog"
	"path/filepath"
	"sync"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/record/report"
	"github.com/gridpilot/gridpilot/host/internal/session"
	"github.com/gridpilot/gridpilot/sdk/files"
)

const (
	reportName = "report.html"
	// The most bytes that the pictures of endings take, and the files of unknown screens. Under a
	// low limit they have a fifth and two fifths of that.
	endingsBytes, screensBytes = 4_000_000, 40_000_000
	// The page is written anew every refreshTime, or more rarely if that would exceed refreshRate
	// bytes a second.
	refreshTime = 5 * time.Second
	refreshRate = 50_000
	// maxPictures is how many pictures may wait to be shrunk. Further ones are left out.
	maxPictures = 8
)

// ReportOptions are what a [Reporter] works with.
type ReportOptions struct {
	report.Run
	// Limit bounds the bytes of the page and the files beside it.
	Limit int64
	Log   *slog.Logger
	// OnBegin gets the page's path once that exists. Say gets text for the user.
	OnBegin func(path string)
	Say     func(text string)
}

// A Reporter is the [session.Watcher] that leaves the report of a run on a screen in the data folder.
// It keeps that up to date in the background, so that a run that is killed leaves one too.
type Reporter struct {
	options ReportOptions
	report  *report.Report
	begun   sync.Once
	// pictures holds the events that have one, for the background.
	pictures   chan session.Event
	closing    chan struct{}
	background sync.WaitGroup

	// These belong to the background until it is done.
	dir     string
	written bool
	screens screenFiles
}

// NewReporter returns the reporter of a run that begins now. It writes nothing until the run shows
// that it has a screen.
func NewReporter(options ReportOptions) *Reporter {
	return &Reporter{
		options: options, report: report.New(options.Run, int(min(endingsBytes, options.Limit/5))),
		pictures: make(chan session.Event, maxPictures), closing: make(chan struct{}),
		screens: screenFiles{room: min(screensBytes, options.Limit/5*2)},
	}
}

func (r *Reporter) begin() { r.begun.Do(func() { r.background.Go(r.keep) }) }

// Watch implements [session.Watcher].
func (r *Reporter) Watch(event session.Event) {
	if e, ok := event.(session.Waiting); ok {
		event = session.Waiting{Reason: withoutTitles(e.Reason)}
	}
	r.report.Watch(event)
	switch event.(type) {
	case session.Saw, session.Waiting, session.Clicked:
		r.begin()
	case session.GameOver, session.UnknownScreen:
		r.begin()
		select {
		case r.pictures <- event:
		default:
		}
	}
}

// keep makes the folder, and then keeps what is in it up to date.
func (r *Reporter) keep() {
	var err error
	if r.dir, err = reports.add(); err != nil {
		r.options.Log.Warn("this run leaves no report: " + err.Error())
		return
	}
	refresh := time.NewTimer(r.write())
	defer refresh.Stop()
	if r.written {
		r.options.OnBegin(r.path())
		reports.prune(r.dir, min(r.options.Limit, endingsBytes+screensBytes))
	}
	for {
		select {
		case event := <-r.pictures:
			r.illustrate(event)
		case <-refresh.C:
			refresh.Reset(r.write())
		case <-r.closing:
			for len(r.pictures) > 0 {
				r.illustrate(<-r.pictures)
			}
			r.write()
			return
		}
	}
}

func (r *Reporter) path() string { return filepath.Join(r.dir, reportName) }

// write replaces the page, and returns when that is next due. After a failure the last page stays.
func (r *Reporter) write() time.Duration {
	page, err := r.report.Render(filepath.Base(r.dir))
	if err == nil {
		err = files.Write(r.path(), page)
	}
	if err != nil {
		r.options.Log.Warn("the report cannot be written", "error", err)
	} else {
		r.written = true
	}
	return max(refreshTime, time.Duration(len(page))*time.Second/refreshRate)
}

func (r *Reporter) illustrate(event session.Event) {
	switch e := event.(type) {
	case session.GameOver:
		if e.Picture != nil {
			r.report.Illustrate(e.Number, report.Shrink(e.Picture))
		}
	case session.UnknownScreen:
		if e.Picture != nil {
			r.keepScreen(e)
		}
	}
}

func (r *Reporter) keepScreen(e session.UnknownScreen) {
	wasFull := r.screens.full
	path, err := r.screens.add(r.dir, e.Picture, withoutTitles(e.Reason))
	r.report.SetUnknowns(r.screens.kept)
	switch {
	case err != nil:
		r.options.Log.Warn("the picture of an unknown screen cannot be kept", "error", err)
	case r.screens.added == 1:
		r.options.Say(fmt.Sprintf("An unknown screen is kept as %s. To have a button on it clicked, crop that from the picture and list it under \"buttons\", or teach it on the monitor page, which \"gridpilot calibrate --by-hand\" also opens.", path))
	case !r.screens.full:
		r.options.Say(fmt.Sprintf("Another unknown screen is kept as %s.", path))
	case !wasFull:
		r.options.Say(fmt.Sprintf("Of further unknown screens, only the latest is kept in %s.", r.dir))
	}
}

// Close writes the last page, and returns its path, or "" if there is none. The summary is nil if the
// run never began, which then leaves nothing.
func (r *Reporter) Close(summary *session.Summary) (path string) {
	if summary != nil {
		last := *summary
		last.Reason = withoutTitles(last.Reason)
		r.report.End(last)
		if summary.Games != nil {
			r.begin()
		}
	}
	r.begun.Do(func() {}) // a late event starts nothing
	close(r.closing)
	r.background.Wait()
	switch {
	case !r.written:
		return ""
	case summary == nil:
		reportIn(r.dir).remove()
		return ""
	}
	return r.path()
}
