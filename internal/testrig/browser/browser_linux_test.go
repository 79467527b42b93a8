package browser

import (
	"os"
	"path/filepath"
	"testing"
)

func TestChromiumLeavesNoSocketBehind(t *testing.T) {
	temp, remove, err := shortTempDir()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(remove)
	t.Setenv("TMPDIR", temp)
	var sockets []string
	t.Cleanup(func() { // after the browser has ended
		for _, path := range sockets {
			if _, err := os.Lstat(path); err == nil {
				t.Errorf("%s is left behind", path)
			}
		}
	})
	Open(t, "about:blank", Options{})
	if sockets, _ = filepath.Glob(filepath.Join(temp, "*", "org.chromium.*", "SingletonSocket")); len(sockets) != 1 {
		t.Errorf("the sockets in the browser's own folder are %q", sockets)
	}
}
