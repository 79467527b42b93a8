package settings

import (
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"
)

// PathForm returns the form of a path that is relative to dir, or starts at "~".
func PathForm[P ~string](dir string) Form {
	return Form{
		Schema: Schema{Type: "string"},
		Decode: func(node *yaml.Node, _ string) (any, error) {
			path, err := Text(node)
			if err != nil || path == "" {
				return P(""), err
			}
			path, err = Resolve(dir, path)
			return P(path), err
		},
	}
}

// Resolve makes a path absolute that is relative to dir, or starts at "~".
func Resolve(dir, path string) (string, error) {
	if path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/") {
		home, err := os.UserHomeDir()
		return filepath.Join(home, path[1:]), err
	}
	if filepath.IsAbs(path) {
		return path, nil
	}
	return filepath.Join(dir, path), nil
}
