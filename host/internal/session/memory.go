package session

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk/files"
)

const (
	memoryVersion = 1
	// maxMemory bounds one memory, in bytes. The folder keeps the maxMemories that were last used.
	maxMemory   = 64 << 10
	maxMemories = 200
)

var memoryName = regexp.MustCompile(`^[0-9a-f]{24}\.json$`)

// A memoryFile is a memory on disk. Config and Game only tell a person whose it is.
type memoryFile struct {
	Version int             `json:"gridpilot_memory"`
	Config  string          `json:"config"`
	Game    string          `json:"game"`
	Memory  json.RawMessage `json:"memory,omitempty"`
}

// A memory is what a game has asked the host to keep. It is safe for concurrent use.
type memory struct {
	mu   sync.Mutex
	file memoryFile
	path string // empty if nothing is stored
	log  *slog.Logger
}

// open reads what the last run of a config file and a game has left. A missing or damaged file is
// no memory.
func (m *memory) open(options Options, config, game string) {
	if info, err := os.Stat(config); options.MemoryDir == "" || err != nil || !info.Mode().IsRegular() {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.file, m.log = memoryFile{Version: memoryVersion, Config: config, Game: game}, options.Log
	key := sha256.Sum256([]byte(config + "\x00" + game))
	path := filepath.Join(options.MemoryDir, fmt.Sprintf("%x.json", key[:12]))
	var stored memoryFile
	if data, err := files.ReadText(path, 2*maxMemory); err == nil && json.Unmarshal(data, &stored) == nil && stored.Version == memoryVersion {
		m.file.Memory = stored.Memory
	}
	if !options.DryRun {
		m.path = path
		_ = os.Chtimes(path, time.Time{}, time.Now()) // marks it as in use, if it exists
	}
}

func (m *memory) get() json.RawMessage {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.file.Memory
}

// set replaces the memory. If it cannot be stored, that is logged once and it lasts for the run.
func (m *memory) set(v any) error {
	data, err := json.Marshal(v)
	switch {
	case err != nil:
		return fmt.Errorf("encoding the game's memory: %w", err)
	case len(data) > maxMemory:
		return problem.New("this is a fault of the plugin", "a game may remember %d KiB, not %d bytes", maxMemory>>10, len(data))
	case string(data) == "null":
		data = nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	same := bytes.Equal(data, m.file.Memory)
	m.file.Memory = data
	if same || m.path == "" {
		return nil
	}
	stored, _ := json.Marshal(m.file) // it is text and JSON
	if err := files.Write(m.path, append(stored, '\n')); err != nil {
		m.log.Warn("what the game has learnt lasts only for this run: " + err.Error())
		m.path = ""
		return nil
	}
	pruneMemories(filepath.Dir(m.path))
	return nil
}

// pruneMemories removes the memories that have gone unused the longest.
func pruneMemories(dir string) {
	var memories []fs.FileInfo
	entries, _ := os.ReadDir(dir) // what cannot be listed or removed is left for the user
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && memoryName.MatchString(entry.Name()) {
			memories = append(memories, info)
		}
	}
	slices.SortFunc(memories, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, old := range memories[min(len(memories), maxMemories):] {
		_ = os.Remove(filepath.Join(dir, old.Name()))
	}
}
