package plugins

import (
	"context"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
)

const prefix = "gridpilot-"

// A Catalog knows the installed plugins. It starts a binary only when it has to ask what that
// offers, and only once.
type Catalog struct {
	entries []*entry
	log     *slog.Logger
}

type entry struct {
	name string // the file's, less prefix and extension
	path string

	mu    sync.Mutex
	asked bool
	parts []Part
	err   error
}

// Discover lists the gridpilot-* binaries in dirs, beside the host and on PATH. Of two with
// one name, the first is taken. The current folder is searched only if dirs names it.
func Discover(dirs []string, log *slog.Logger) *Catalog {
	if self, err := os.Executable(); err == nil {
		if target, err := filepath.EvalSymlinks(self); err == nil {
			self = target
		}
		dirs = append(slices.Clip(dirs), filepath.Dir(self))
	}
	c := &Catalog{log: log}
	for _, dir := range slices.Concat(dirs, filepath.SplitList(os.Getenv("PATH"))) {
		if !filepath.IsAbs(dir) {
			continue
		}
		files, _ := os.ReadDir(dir) // PATH often names folders that do not exist
		for _, file := range files {
			name, ok := strings.CutPrefix(strings.ToLower(file.Name()), prefix)
			if ok && runtime.GOOS == "windows" {
				name, ok = strings.CutSuffix(name, ".exe")
			} else if ok {
				ok = !strings.HasSuffix(name, ".exe")
			}
			if !ok || slices.ContainsFunc(c.entries, func(e *entry) bool { return e.name == name }) {
				continue
			}
			if path, err := exec.LookPath(filepath.Join(dir, file.Name())); err == nil {
				c.entries = append(c.entries, &entry{name: name, path: path})
			}
		}
	}
	return c
}

func (c *Catalog) ask(ctx context.Context, e *entry) ([]Part, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if !e.asked {
		p, err := Launch(ctx, Binary{Path: e.path}, c.log)
		if err == nil {
			e.parts = p.Parts()
			p.Kill()
		}
		e.asked, e.err = ctx.Err() == nil, err
	}
	return e.parts, e.err
}

// Find returns a part, and whether there is one. game is a solver's. It looks first in the
// binary named after the part, then in the one named after the game, then in the others. Only
// a fault in one of the first two is an error, so that a stray binary stops nothing.
func (c *Catalog) Find(ctx context.Context, role Role, game, name string) (Part, bool, error) {
	rank := func(e *entry) int { return slices.Index([]string{name, game, e.name}, e.name) }
	for _, e := range slices.SortedStableFunc(slices.Values(c.entries), func(a, b *entry) int { return rank(a) - rank(b) }) {
		parts, err := c.ask(ctx, e)
		if err != nil && (rank(e) < 2 || ctx.Err() != nil) {
			return Part{}, false, err
		}
		for _, part := range parts {
			if part.Role == role && part.Name == name && (role != Solver || part.Game == game) {
				return part, true, nil
			}
		}
	}
	return Part{}, false, nil
}

// All returns every part, and an error for each binary that does not work.
func (c *Catalog) All(ctx context.Context) (all []Part, broken []error) {
	var asking sync.WaitGroup
	for _, e := range c.entries {
		asking.Go(func() { _, _ = c.ask(ctx, e) }) // the answers are kept
	}
	asking.Wait()
	for _, e := range c.entries {
		parts, err := c.ask(ctx, e)
		if all = append(all, parts...); err != nil {
			broken = append(broken, err)
		}
	}
	return all, broken
}
