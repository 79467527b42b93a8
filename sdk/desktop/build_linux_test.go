package desktop

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Go turns cgo on by default on a Mac.
func TestMacOSBuildHasNoObjectiveC(t *testing.T) {
	list := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", "{{if and .CgoFiles (not .Standard)}}{{.ImportPath}}{{end}}", ".")
	list.Env = append(os.Environ(), "GOOS=darwin", "GOARCH=arm64", "CGO_ENABLED=1")
	out, err := list.Output()
	must(t, err)
	if packages := strings.Fields(string(out)); len(packages) > 0 {
		t.Errorf("these packages need a C compiler: %v", packages)
	}
}
