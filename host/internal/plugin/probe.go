package plugin

import (
	"context"

	"github.com/gridpilot/gridpilot/host/internal/plugin/remote"
)

// Probe asks a plugin's display whether this machine has what it needs, as [remote.Process.Probe] does.
func (c *Catalog) Probe(ctx context.Context, part remote.Part) (found string, err error) {
	process, err := c.launch(ctx, part.Binary)
	if err != nil {
		return "", err
	}
	defer c.keep(process)
	return process.Probe(ctx, part)
}
