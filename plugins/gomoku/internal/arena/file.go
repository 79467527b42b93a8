package arena

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/record"
	"github.com/gridpilot/gridpilot/sdk/files"
)

// createFile makes a new, empty file for a run's games, and returns its path. With no folder
// given it is in the data folder.
func createFile(folder string) (string, error) {
	if folder == "" {
		data, err := files.DataDir()
		if err != nil {
			return "", err
		}
		folder = filepath.Join(data, "gomoku", "arena")
	}
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return "", err
	}
	f, err := os.CreateTemp(folder, time.Now().Format("2006-01-02-150405")+"-*.sgf")
	if err != nil {
		return "", err
	}
	return f.Name(), f.Close()
}

// appendGame adds a game to the collection at path, and returns once it is on the disk. After a
// failed write, as on a full disk, the file is as it was.
func appendGame(path string, rec record.Record) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer f.Close()
	before, err := f.Stat()
	if err != nil {
		return err
	}
	if _, err := f.Write(rec.SGF()); err != nil {
		return errors.Join(err, os.Truncate(path, before.Size()))
	}
	return f.Sync()
}

// recoverGames returns the games that [appendGame] has written to path. It cuts off a last one
// that a crash left incomplete.
func recoverGames(path string) ([]match.Match, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var games []match.Match
	endOfGame := []byte(")\n")
	for text := range bytes.SplitAfterSeq(data, endOfGame) {
		if !bytes.HasSuffix(text, endOfGame) {
			return games, os.Truncate(path, int64(len(data)-len(text)))
		}
		rec, _, err := record.Parse(text, record.Options{})
		var game match.Match
		if err == nil {
			game, _, err = match.FromRecord(rec)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: game %d: %w", path, len(games)+1, err)
		}
		games = append(games, game)
	}
	return games, nil
}
