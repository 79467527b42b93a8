package record

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"image"
	"io"
	"log/slog"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridpilot/gridpilot/host/internal/board"
	"github.com/gridpilot/gridpilot/host/internal/board/policy"
	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/session"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/internal/testrig/property"
	"github.com/gridpilot/gridpilot/sdk"
)

const sample = "testdata/version1/part-000001.jsonl.gz"

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// noise returns a picture that shares some pixels with any other, and does not compress.
func noise(region image.Rectangle, seed uint64) *image.RGBA {
	picture, random := image.NewRGBA(region), rand.New(rand.NewPCG(seed, 0))
	for pixel := range slices.Chunk(picture.Pix, 4) {
		pixel[3] = 0xff
		if random.IntN(3) > 0 {
			pixel[0], pixel[1], pixel[2] = byte(random.Uint32()), byte(random.Uint32()), byte(random.Uint32())
		}
	}
	return picture
}

// saw returns a frame at rest that reads unlike the one numbered before it.
func saw(n int, region image.Rectangle) session.Saw {
	grid := sdk.NewGrid(2, 2)
	grid.Pieces[0] = 'A' + sdk.Piece(n%26)
	return session.Saw{Frame: board.Frame{Picture: noise(region, uint64(n)), Layout: vision.Layout{Region: region, Rows: 2, Cols: 2}, Reading: policy.Reading{Reading: vision.Reading{Grid: grid}}}}
}

// readAll returns the entries, each frame with a picture of its own.
func readAll(path string) (entries []Entry, err error) {
	r, err := Open(path)
	if err != nil {
		return nil, err
	}
	for e, err := range r.Entries() {
		if err != nil {
			return entries, err
		}
		if e.Frame != nil {
			e.Frame.hold()
		}
		entries = append(entries, e)
	}
	return entries, nil
}

func folderSize(dir string) (size int64) {
	for _, name := range must(listParts(dir)) {
		size += must(os.Stat(name)).Size()
	}
	return size
}

func TestVersion1(t *testing.T) {
	if r := must(Open(filepath.Dir(sample))); r.Header != (Header{Version: 1, Game: "match3", Seed: 3, Began: r.Began, Rows: 8, Cols: 8}) || r.Began.IsZero() {
		t.Errorf("the header is %+v", r.Header)
	}
	entries := must(readAll(filepath.Dir(sample)))
	frame, solved, last := entries[0].Frame, entries[1].Solved, entries[len(entries)-1]
	if frame.Layout().Region != image.Rect(32, 96, 192, 256) || frame.State != Moving || entries[2].Frame.State != AtRest || frame.Kind(frame.Grid.Pieces[0]).Name != "green" {
		t.Errorf("the first frame is %v, %v, %v", frame.Layout(), frame.State, frame.Board)
	}
	if c := frame.Picture.RGBAAt(42, 106); c.G < c.R+60 {
		t.Errorf("the green piece has the colour %v", c)
	}
	if solved.Position != frame.Grid.String() || solved.Seed != 5456003340200122094 || solved.Moves[0].Cells[1] != (sdk.Cell{X: 2, Y: 7}) {
		t.Errorf("the first answer is %+v", solved)
	}
	if last.Moves != 2 || last.Ended.End != "limit" {
		t.Errorf("the last entry is %+v", last)
	}
}

func TestLayersAndReadoutsComeBack(t *testing.T) {
	recorder := must(Start(filepath.Join(t.TempDir(), "run"), Header{Game: "any"}, 1<<20, slog.Default()))
	frame, numbers := saw(0, image.Rect(0, 0, 20, 20)), map[string]sdk.Readout{"apples": {Value: 7, Total: 24}}
	frame.Reading.Grid = must(sdk.ParseGrid("A# 2*"))
	recorder.Watch(frame)
	frame.Reading.Layers = sdk.Layers{sdk.Under: must(sdk.ParseGrid("1. .2"))}
	recorder.Watch(frame) // a board that differs only in a layer is kept too
	for _, readouts := range []map[string]sdk.Readout{nil, numbers, numbers, nil} {
		recorder.Watch(session.Awaited{Board: sdk.Board{Readouts: readouts}})
	}
	entries := must(readAll(must(recorder.Close(nil))))
	if len(entries) != 4 {
		t.Fatalf("there are %d entries", len(entries))
	}
	if got := entries[1].Frame; !got.Grid.Equal(frame.Reading.Grid) || !got.Marks().Equal(frame.Reading.Layers) || entries[0].Frame.Layers != nil {
		t.Errorf("the boards are %v and %v", entries[0].Frame.Board, got.Board)
	}
	if !maps.Equal(*entries[2].Readouts, numbers) || len(*entries[3].Readouts) > 0 {
		t.Errorf("the readouts are %v and %v", entries[2].Readouts, entries[3].Readouts)
	}
}

func TestTheNewestFramesComeBackExactlyAndUnderTheLimit(t *testing.T) {
	property.Check(t, func(r *rapid.T) {
		dir, limit := t.TempDir(), rapid.Int64Range(8_000, 60_000).Draw(r, "limit")
		w := newWriter(dir, Header{Game: "any"}, limit)
		var pictures []*image.RGBA
		for i, side := range rapid.SliceOfN(rapid.SampledFrom([]int{4, 20, 20, 20, 24}), 1, 24).Draw(r, "sides") {
			region := image.Rect(0, 0, side, 20).Add(image.Pt(i%3-1, 7))
			pictures = append(pictures, noise(region, uint64(i)))
			frame := &Frame{Board: NewBoard(sdk.NewGrid(2, 2), nil, nil), Region: *config.RegionOf(region), Picture: pictures[i]}
			if err := w.write(Entry{Moves: i, Frame: frame}); err != nil || folderSize(dir) > limit {
				r.Fatalf("%v, with %d bytes", err, folderSize(dir))
			}
		}
		entries := must(readAll(dir)) // as a killed run leaves it
		if err := w.close(); err != nil || len(entries) < min(len(pictures), 3) {
			r.Fatalf("%v, with %d entries", err, len(entries))
		}
		for i, e := range entries {
			want := pictures[len(pictures)-len(entries)+i]
			if got := e.Frame.Picture; got.Rect != want.Rect || !bytes.Equal(got.Pix, want.Pix) {
				r.Fatalf("frame %d differs", e.Moves)
			}
		}
	})
}

func TestAPartThatIsCutOffReadsUpToTheCut(t *testing.T) {
	whole, path, before := must(os.ReadFile(sample)), filepath.Join(t.TempDir(), partName(1)), 0
	for n := len(whole) % 1499; n <= len(whole); n += 1499 {
		if err := os.WriteFile(path, whole[:n], 0o600); err != nil {
			t.Fatal(err)
		}
		entries, err := readAll(path)
		if err != nil && !strings.Contains(err.Error(), "holds no recording") || len(entries) < before {
			t.Fatalf("%d bytes give %d entries and %v", n, len(entries), err)
		}
		before = len(entries)
	}
	if before != len(must(readAll(sample))) {
		t.Errorf("the whole part gave %d entries", before)
	}
}

func unpacked() string {
	return string(must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(sample))))))))
}

func TestUnpackedParts(t *testing.T) {
	text := unpacked()
	for _, c := range []struct{ text, want string }{
		{"\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n\r\n"), ""},
		{strings.Replace(text, `"gridpilot_recording":1`, `"gridpilot_recording":2`, 1), "up to version 1, not 2"},
		{strings.Replace(text, `"width":160`, `"width":161`, 1), "line 2 is damaged"},
		{strings.Replace(text, `"png":"iV`, `"png":"AA`, 1), "not a PNG"},
		{"game: match3\n", "not a recording"},
		{"", "holds no recording"},
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "part-000001.jsonl"), []byte(c.text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := readAll(dir); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func FuzzPart(f *testing.F) {
	f.Add([]byte(unpacked()))
	f.Add(must(os.ReadFile(sample)))
	f.Fuzz(func(t *testing.T, data []byte) {
		if p, err := readPart(bytes.NewReader(data)); err == nil {
			_ = p.each(func(e Entry) bool {
				if e.Frame != nil && e.Frame.Picture.Rect != e.Frame.Layout().Region {
					t.Errorf("a picture at %v is for %v", e.Frame.Picture.Rect, e.Frame.Layout())
				}
				return true
			})
		}
	})
}

func TestPlayDoesNotWaitForTheEncoder(t *testing.T) {
	r := &Recorder{converter: newConverter(0), queue: make(chan Entry, maxQueued)} // nothing drains it
	region := image.Rect(0, 0, 8, 8)
	for n := range 50 {
		moving := saw(n, region)
		moving.State = sdk.Moving
		r.Watch(moving)
	}
	r.Watch(saw(0, region))
	if len(r.queue) != lateFrames+1 || r.lost > 0 {
		t.Errorf("%d frames wait and %d are lost, want the animation thinned and the still frame kept", len(r.queue), r.lost)
	}
	for range maxQueued {
		r.Watch(session.Counted{})
	}
	if r.lost != lateFrames+1 {
		t.Errorf("%d entries are lost", r.lost)
	}
}

func TestARecordingThatCannotBeWrittenIsReportedOnce(t *testing.T) {
	var log strings.Builder
	r := must(Start(t.TempDir(), Header{}, 1e6, slog.New(slog.NewTextHandler(&log, nil))))
	must(0, os.Mkdir(filepath.Join(r.Dir(), partName(1)), 0o700))
	for range 3 {
		r.Watch(session.Counted{})
	}
	must(r.Close(&session.Summary{}))
	if strings.Count(log.String(), "the recording stops here") != 1 {
		t.Errorf("the log says %q", log.String())
	}
}

func TestTail(t *testing.T) {
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	tail, region := NewTail(Header{}), image.Rect(5, 5, 25, 25)
	for n := range 100 {
		frame := saw(n, region)
		tail.Watch(frame)
		clear(frame.Picture.Pix) // as the tracker does
	}
	if tail.frames != tailFrames {
		t.Errorf("it holds %d frames", tail.frames)
	}
	for range 2 * tailEntries {
		tail.Watch(session.Counted{})
	}
	entries := must(readAll(must(tail.Close(&session.Summary{End: sdk.LostBoard, Err: io.EOF}))))
	if len(entries) != tailEntries+1 || !bytes.Equal(entries[0].Frame.Picture.Pix, noise(region, 99).Pix) || entries[tailEntries].Ended.End != sdk.LostBoard {
		t.Errorf("%d entries are saved, from %+v to %+v", len(entries), entries[0], entries[len(entries)-1])
	}
}

func TestTitlesOfWindowsAreNotRecorded(t *testing.T) {
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	tail, reason := NewTail(Header{}), fmt.Sprintf("the window %q covers the board", `Re: "private" - Mail`)
	tail.Watch(saw(0, image.Rect(0, 0, 8, 8)))
	tail.Watch(session.Waiting{Reason: reason})
	entries := must(readAll(must(tail.Close(&session.Summary{Reason: reason + "; gave up", Err: io.EOF}))))
	const want = `the window "…" covers the board`
	if *entries[1].Waiting != want || entries[2].Ended.Reason != want+"; gave up" {
		t.Errorf("recorded %q and %q", *entries[1].Waiting, entries[2].Ended.Reason)
	}
}

type endless struct{ read int }

func (e *endless) Read(p []byte) (int, error) {
	copy(p, bytes.Repeat([]byte("x"), len(p)))
	e.read += len(p)
	return len(p), nil
}

func TestAnEndlessLineIsRefusedAtTheLimit(t *testing.T) {
	line := &endless{}
	p := must(readPart(io.MultiReader(strings.NewReader(`{"gridpilot_recording":1}`+"\n"), line)))
	err := p.each(func(Entry) bool { return true })
	if err == nil || !strings.Contains(err.Error(), "line 2 is damaged: it is longer than the limit") || line.read > 50<<20 {
		t.Errorf("after %d bytes: %v", line.read, err)
	}
}
