package autosave

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/record"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
)

func anySave(*Save) bool { return true }

func blank(number int) match.Match {
	m, _ := match.New(match.Spec{Terms: match.Terms{Size: 15}, Side: rules.Black})
	m.Number = number
	return m
}

func TestVersion1StaysReadable(t *testing.T) {
	store := Store{t.TempDir()}
	if err := os.CopyFS(store.Dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	save := store.Claim(anySave)
	if save == nil {
		t.Fatal("it was not found")
	}
	defer save.Release()
	want := Info{Version: 1, Token: "seat", Agreed: 1, Spec: match.Spec{
		Mode: match.Client, Terms: match.Terms{Rule: rules.Renju, Size: 15}, Side: rules.Black, Address: "127.0.0.1:7015", Secret: "word",
		Player: match.Seat{Solver: "search", Section: "player", Level: "hard"},
	}}
	if m := save.Match; save.Info != want || m.Number != 2 || m.Over() || m.Game.Len() != 2 || m.Spec.Side != rules.Black || m.Before != (match.Score{Won: 1}) {
		t.Errorf("it reads as %+v", save)
	}
}

func TestTheLargestRecordIsResumed(t *testing.T) {
	const head, tail = "(;GM[4]SZ[15]CA[windows-1252]C[", "])"
	const letters = record.MaxBytes - len(head) - len(tail)
	rec, _, err := record.Parse([]byte(head+strings.Repeat("\x80", letters)+tail), record.Options{})
	if err != nil {
		t.Fatal(err)
	}
	store, m := Store{t.TempDir()}, blank(1)
	save := store.New(m.Spec)
	m.Notes = rec.Notes
	save.Write(m)
	if !save.Saved() || !save.owns(gameFile(1)) {
		t.Error("it was not saved as a file of gridpilot's own")
	}
	m.Notes = m.Notes.With(nil, record.Text("GC", strings.Repeat("x", maxBytes)))
	save.Write(m)
	if save.Saved() {
		t.Error("a file was saved that cannot be read")
	}
	save.Release()
	again := store.Claim(anySave)
	if again == nil {
		t.Fatal("it cannot be resumed")
	}
	defer again.Release()
	if comment, _ := again.Match.Notes.Get("C"); comment != strings.Repeat("€", letters) {
		t.Errorf("its comment has %d bytes", len(comment))
	}
}

func TestOneRunAtATime(t *testing.T) {
	store := Store{t.TempDir()}
	save := store.New(match.Spec{})
	save.Write(blank(1))
	if store.Claim(anySave) != nil {
		t.Fatal("a second run got a match that is held")
	}
	save.Release()
	again := store.Claim(anySave)
	if again == nil || again.Folder() != save.Folder() {
		t.Fatalf("got %+v after the release", again)
	}
	again.Release()
	if err := os.WriteFile(filepath.Join(save.Folder(), gameFile(1)), []byte("(;B["), 0o600); err != nil {
		t.Fatal(err)
	}
	if store.Claim(anySave) != nil {
		t.Error("a damaged match was taken up")
	}
}

func TestAReleasedSaveDoesNotOverwriteAnotherRun(t *testing.T) {
	store := Store{t.TempDir()}
	named := func(black string) match.Match {
		m := blank(1)
		m.Black = black
		return m
	}
	wantOnDisk := func(black string) *Save {
		t.Helper()
		found := store.Claim(anySave)
		if found == nil || found.Match.Black != black {
			t.Fatalf("found %+v, want the game of %s", found, black)
		}
		return found
	}
	first := store.New(match.Spec{})
	first.Write(blank(1))
	first.Release()
	first.Write(named("first"))

	second := wantOnDisk("first")
	second.Write(named("second"))
	first.Write(named("while it is held"))
	if err := os.Chtimes(second.Folder(), time.Time{}, time.Now().Add(time.Hour)); err != nil { // past a coarse clock's tick
		t.Fatal(err)
	}
	second.Release()
	first.Write(named("after it has changed"))
	wantOnDisk("second").Release()
	if first.Saved() {
		t.Error("a game that was not written counts as saved")
	}
}

func TestOldSavesAreCapped(t *testing.T) {
	store := Store{t.TempDir()}
	held := store.New(match.Spec{})
	defer held.Release()
	held.Write(blank(1))
	held.Write(blank(MaxGames + 1))
	if _, err := os.Stat(filepath.Join(held.Folder(), gameFile(1))); err == nil {
		t.Error("the oldest game was kept")
	}
	usersOwn := filepath.Join(store.Dir, "favourites")
	for _, dir := range []string{usersOwn, held.Folder()} {
		if err := errors.Join(os.MkdirAll(dir, 0o700), os.Chtimes(dir, time.Time{}, time.Now().Add(-time.Hour))); err != nil {
			t.Fatal(err)
		}
	}
	for range MaxMatches + 3 {
		save := store.New(match.Spec{})
		save.Write(blank(1))
		save.Release()
	}
	if entries, _ := os.ReadDir(store.Dir); len(entries) != MaxMatches+2 {
		t.Errorf("%d folders are left; want the cap, the one that is held and the user's own", len(entries))
	}
}

func TestAStoreThatCannotBeWrittenDoesNoHarm(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	save := Store{file}.New(match.Spec{})
	save.Write(blank(1))
	save.Discard()
	if save.Folder() != "" {
		t.Errorf("it claims the folder %s", save.Folder())
	}
}
