//go:build tuner

package main

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/nnue"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/selfplay"
	"github.com/gridpilot/gridpilot/sdk/files"
)

// A store is the tuner's folder. Every file is replaced whole, so several runs can share it, and
// any of them can be killed.
type store struct{ dir string }

func openStore(dir string) (store, error) {
	return store{dir}, os.MkdirAll(filepath.Join(dir, "games"), 0o750)
}

func (s store) path(name string) string { return filepath.Join(s.dir, name) }

// load decodes a file that save wrote, and reports whether there is one.
func (s store) load(name string, into any) (bool, error) {
	data, err := os.ReadFile(s.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(data)).Decode(into)
	}
	if err != nil {
		return false, fmt.Errorf("%s: %w", s.path(name), err)
	}
	return true, nil
}

func (s store) save(name string, value any) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(value); err != nil {
		return err
	}
	return files.Write(s.path(name), data.Bytes())
}

const weightsFile = "weights.bin"

// weights returns the folder's weights, or the shipped ones if it has none yet.
func (s store) weights() (*nnue.Weights, error) {
	data, err := os.ReadFile(s.path(weightsFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nnue.FittedWeights(), nil
	}
	w := new(nnue.Weights)
	if err == nil {
		err = w.UnmarshalBinary(data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.path(weightsFile), err)
	}
	return w, nil
}

func (s store) saveWeights(w *nnue.Weights) error {
	data, err := w.MarshalBinary()
	if err != nil {
		return err
	}
	return files.Write(s.path(weightsFile), data)
}

func (s store) addGames(games []selfplay.Game) error {
	return s.save(fmt.Sprintf("games/%d-%d.gob", time.Now().UnixNano(), os.Getpid()), games)
}

// latestGames returns up to so many games, the latest first.
func (s store) latestGames(limit int) (all []selfplay.Game, err error) {
	names, err := fs.Glob(os.DirFS(s.dir), "games/*.gob")
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Backward(names) {
		var games []selfplay.Game
		if _, err := s.load(name, &games); err != nil {
			return nil, err
		}
		if all = append(all, games...); len(all) >= limit {
			return all[:limit], nil
		}
	}
	return all, nil
}
