package autosave

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
)

// oldMatch saves a match of so many games, and returns its folder.
func oldMatch(store Store, games int) string {
	save := store.New(match.Spec{})
	defer save.Release()
	for n := range games {
		save.Write(blank(n + 1))
	}
	return save.Folder()
}

// pushOut makes the folders the oldest of the store, and saves as many matches as it keeps.
func pushOut(t *testing.T, store Store, folders ...string) {
	t.Helper()
	for _, folder := range folders {
		must(t, os.Chtimes(folder, time.Time{}, time.Now().Add(-time.Hour)))
	}
	for range MaxMatches {
		oldMatch(store, 1)
	}
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func names(folder string) (all []string) {
	entries, _ := os.ReadDir(folder)
	for _, e := range entries {
		all = append(all, e.Name())
	}
	return all
}

// edit gives the game in a file a player's name, as gridpilot itself would write one.
func edit(path string) error {
	rec := blank(1).Record()
	rec.Black = "Alice"
	return os.WriteFile(path, rec.SGF(), 0o600)
}

func TestPruningLeavesTheUsersFiles(t *testing.T) {
	store := Store{t.TempDir()}
	touched, untouched, renamed := oldMatch(store, 5), oldMatch(store, 2), filepath.Join(store.Dir, "20260101-120000-mybest")
	in := func(name string) string { return filepath.Join(touched, name) }
	must(t,
		os.WriteFile(in("notes.txt"), []byte("a fine game"), 0o600),
		os.WriteFile(in(gameFile(9)), blank(1).Record().SGF(), 0o600),
		os.Mkdir(in("pictures"), 0o700),
		edit(in(gameFile(1))),
		os.Rename(in(gameFile(2)), in("best.sgf")),
		os.Chmod(in(gameFile(3)), 0o400),
		os.Rename(oldMatch(store, 1), renamed),
	)
	whole := names(renamed)
	pushOut(t, store, touched, untouched, renamed)

	if got, want := names(touched), []string{"best.sgf", gameFile(1), gameFile(3), gameFile(9), "notes.txt", "pictures"}; !slices.Equal(got, want) {
		t.Errorf("the match with the user's files has %q, want %q", got, want)
	}
	if got := names(renamed); !slices.Equal(got, whole) {
		t.Errorf("the renamed match has %q, want %q", got, whole)
	}
	if got := names(store.Dir); len(got) != MaxMatches+2 || slices.Contains(got, filepath.Base(untouched)) {
		t.Errorf("%d folders are left; want the latest %d and the user's two", len(got), MaxMatches)
	}
}

func TestAMatchWithNoGamePrunesNothing(t *testing.T) {
	store := Store{t.TempDir()}
	pushOut(t, store)
	save := store.New(match.Spec{})
	save.WriteInfo()
	must(t, os.WriteFile(filepath.Join(save.Folder(), "notes.txt"), nil, 0o600))
	folder := save.Folder()
	save.Discard()
	if got := names(store.Dir); len(got) != MaxMatches+1 || !slices.Equal(names(folder), []string{"notes.txt"}) {
		t.Errorf("%d folders are left, and the discarded one has %q", len(got), names(folder))
	}
}

func TestTheCapOnGamesLeavesAnEditedOne(t *testing.T) {
	save := Store{t.TempDir()}.New(match.Spec{})
	defer save.Release()
	save.Write(blank(1))
	must(t, edit(filepath.Join(save.Folder(), gameFile(1))))
	save.Write(blank(MaxGames + 1))
	if _, err := os.Stat(filepath.Join(save.Folder(), gameFile(1))); err != nil {
		t.Error(err)
	}
}

func TestTheCapOnGamesWaitsForTheNewOne(t *testing.T) {
	save := Store{t.TempDir()}.New(match.Spec{})
	defer save.Release()
	save.Write(blank(1))
	must(t, os.Mkdir(filepath.Join(save.Folder(), gameFile(MaxGames+1)), 0o700))
	save.Write(blank(MaxGames + 1))
	if _, err := os.Stat(filepath.Join(save.Folder(), gameFile(1))); err != nil {
		t.Error(err)
	}
}

func TestPlayingOnKeepsAnEditedGame(t *testing.T) {
	store := Store{t.TempDir()}
	folder := oldMatch(store, 1)
	must(t, edit(filepath.Join(folder, gameFile(1))))
	save := store.Claim(anySave)
	defer save.Release()
	save.Write(blank(1))
	save.Write(blank(1))
	games, _ := filepath.Glob(filepath.Join(folder, "*.sgf"))
	if len(games) != 2 {
		t.Fatalf("the folder has %q; want the game and the user's version", games)
	}
	if data, err := os.ReadFile(games[0]); err != nil || !strings.Contains(string(data), "Alice") {
		t.Errorf("%s holds %q: %v", games[0], data, err)
	}
}
