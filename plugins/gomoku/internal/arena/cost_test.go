package arena

import (
	"context"
	"encoding/json"
	"os"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/record"
	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/sdktest"
)

// A spyHost passes the details of each tally to onDetails.
type spyHost struct {
	*sdktest.Host
	onDetails func(json.RawMessage)
}

func (h spyHost) Count(ctx context.Context, tally sdk.Tally) error {
	err := h.Host.Count(ctx, tally)
	h.onDetails(h.Record().Details)
	return err
}

func decode(t *testing.T, data json.RawMessage) (d details) {
	t.Helper()
	if err := json.Unmarshal(data, &d); err != nil {
		t.Fatal(err)
	}
	return d
}

func TestEachGameIsAppendedBeforeItIsCounted(t *testing.T) {
	var first os.FileInfo
	host := spyHost{newHost(), func(data json.RawMessage) {
		s := decode(t, data).Arena
		if s.played() == 0 {
			return
		}
		saved, _ := os.ReadFile(s.File)
		if _, n, err := record.Parse(saved, record.Options{}); err != nil || n != s.played() {
			t.Fatalf("%d games are counted and %d saved: %v", s.played(), n, err)
		}
		info, _ := os.Stat(s.File)
		if first == nil {
			first = info
		}
		if !os.SameFile(first, info) {
			t.Errorf("the file was written anew for game %d", s.played())
		}
	}}
	if _, err := (&Settings{Save: sdk.Path(t.TempDir())}).Run(t.Context(), host, contest(4, "weak")); err != nil {
		t.Fatal(err)
	}
}

func TestDetailsGrowWithTheGames(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const games = 400
		sent, c := 0, contest(games, "weak")
		host := spyHost{newHost(), func(data json.RawMessage) { sent += len(data) }}
		if _, err := (&Settings{Save: sdk.Path(t.TempDir()), DrawAfter: 4}).Run(t.Context(), host, c); err != nil {
			t.Fatal(err)
		}
		if listed := len(decode(t, host.Record().Details).Games); listed != games || sent > games*1500 {
			t.Errorf("%d games are listed, after %d bytes of details", listed, sent)
		}
	})
}

// A kill can leave the file with a game that the host has not heard of, and with part of another.
func TestAKilledRunLosesAndRepeatsNoGame(t *testing.T) {
	const games, counted = 64, 61
	s, c := Settings{Save: sdk.Path(t.TempDir()), DrawAfter: 5}, contest(games, "weak")
	whole, _, _ := play(t, newHost(), s, c)

	after := newHost()
	before := spyHost{newHost(), func(data json.RawMessage) {
		if d := decode(t, data); d.Arena.played() == counted {
			after.General.Details = data
		}
	}}
	if _, err := s.Run(t.Context(), before, contest(counted+2, "weak")); err != nil {
		t.Fatal(err)
	}
	file := decode(t, after.General.Details).Arena.File
	if info, err := os.Stat(file); err != nil || os.Truncate(file, info.Size()-9) != nil {
		t.Fatal("the file cannot be cut short")
	}
	got, _, err := play(t, after, s, c)
	if err != nil || !reflect.DeepEqual(got.Games, whole.Games) || got.Arena.Pairs != whole.Arena.Pairs {
		t.Errorf("got %+v with %d games, want %+v: %v", got.Arena, len(got.Games), whole.Arena, err)
	}
	saved, _ := os.ReadFile(file)
	if _, n, err := record.Parse(saved, record.Options{}); err != nil || n != games {
		t.Errorf("the file holds %d games: %v", n, err)
	}
}

func TestLargeOpeningsFilesCostLittle(t *testing.T) {
	for unit, want := range map[string]string{"0,0\n": "", "0,0,": "line 1", "\n": "no opening"} {
		s := Settings{Openings: sdk.Path(testrig.WriteFile(t, "openings.txt", strings.Repeat(unit, maxOpeningsBytes/len(unit))))}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := s.Check(contest(2, ""))
		runtime.ReadMemStats(&after)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", unit, err, want)
		}
		if mb := (after.TotalAlloc - before.TotalAlloc) >> 20; mb > 50 {
			t.Errorf("%q: it allocated %d MB", unit, mb)
		}
	}
}
