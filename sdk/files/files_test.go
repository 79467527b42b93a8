package files_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/sdk/files"
)

func TestReadText(t *testing.T) {
	for saved, want := range map[string]string{
		"é": "é", "\xef\xbb\xbfé": "é", "\xff\xfe\xe9\x00": "é", "\xfe\xff\x00\xe9": "é", "\xe9": "\xe9", "": "",
	} {
		if got, err := files.ReadText(testrig.WriteFile(t, "f", saved), 2); err != nil || string(got) != want {
			t.Errorf("%q gave %q, %v", saved, got, err)
		}
	}
	if _, err := files.ReadText(testrig.WriteFile(t, "f", "abc"), 2); err == nil {
		t.Error("a file over the limit was read")
	}
}

func TestWriteKeepsLinksAndPermissions(t *testing.T) {
	target, link := filepath.Join(t.TempDir(), "new", "target"), filepath.Join(t.TempDir(), "link")
	if err := files.Write(target, []byte("old")); err != nil {
		t.Fatal(err)
	}
	_ = os.Chmod(target, 0o644)
	before, _ := os.Stat(target)
	if err := os.Symlink(target, link); err != nil {
		t.Skip(err)
	}
	if err := files.Write(link, []byte("new")); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(target)
	after, _ := os.Stat(target)
	if left, _ := os.ReadDir(filepath.Dir(target)); string(text) != "new" || after.Mode() != before.Mode() || len(left) != 1 {
		t.Errorf("got %q, mode %v, files %v", text, after.Mode(), left)
	}
}
