// Package testrig runs the real gridpilot binaries for tests.
//
// "make test" sets three variables: TEST_GRIDPILOT_BIN, a folder of binaries built with the
// race detector; TEST_GRIDPILOT_DESKTOP, which turns a skip for want of a program into a
// failure; and, where there is one, TEST_GRIDPILOT_DATA, a folder of outside cases.
package testrig

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

// Patience bounds every wait of a test. It is far above what a loaded machine needs.
const Patience = 90 * time.Second

// Root returns the folder of the checkout.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// build uses one folder for all test packages, since the go command links only what is stale.
var build = sync.OnceValues(func() (string, error) {
	if dir := os.Getenv("TEST_GRIDPILOT_BIN"); dir != "" {
		return dir, nil
	}
	return buildInto(filepath.Join(Root(), "bin", "test"))
})

// Bin returns a folder that holds gridpilot and its plugins, and builds them if need be.
func Bin(t testing.TB) string {
	t.Helper()
	dir, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// Need returns the path of a program, or of a file if the name is absolute. Without it the
// test is skipped, or fails under "make test".
func Need(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err == nil {
		return path
	}
	message := fmt.Sprintf("this test needs %s, which \"make test\" installs", program)
	if os.Getenv("TEST_GRIDPILOT_DESKTOP") != "" {
		t.Fatal(message)
	}
	t.Skip(message)
	return ""
}

// Data returns a path in the folder of outside cases, and skips the test if there is none.
func Data(t testing.TB, elem ...string) string {
	t.Helper()
	dir := os.Getenv("TEST_GRIDPILOT_DATA")
	if dir == "" {
		t.Skip("TEST_GRIDPILOT_DATA does not name a folder of outside cases")
	}
	return filepath.Join(append([]string{dir}, elem...)...)
}

// Eventually polls until the condition holds, and fails the test after [Patience].
func Eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// WriteFile writes text to a new file of that name in a temporary folder, and returns its path.
func WriteFile(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func buildInto(dir string) (string, error) {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(dir, ".lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	cmd := exec.Command("go", "build", "-o", dir+string(filepath.Separator), "./...")
	cmd.Dir = Root()
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, out)
	}
	return dir, nil
}
