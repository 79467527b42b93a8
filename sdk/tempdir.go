package sdk

import (
	"os"

	"github.com/hashicorp/go-plugin"
)

// TempDir makes a private folder that is removed when the plugin's process ends, even if it is
// killed. On Windows it stays if the host is killed.
func TempDir() (string, error) {
	parent := os.Getenv(plugin.EnvUnixSocketDir) // the host removes it
	if parent != "" {
		if err := os.MkdirAll(parent, 0o700); err != nil {
			return "", err
		}
	}
	return os.MkdirTemp(parent, "")
}
