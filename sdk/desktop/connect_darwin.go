package desktop

import (
	"github.com/gridpilot/gridpilot/sdk/desktop/internal/driver"
	"github.com/gridpilot/gridpilot/sdk/desktop/internal/quartz"
)

// macOS has no portable capture.
func (Options) connect() (driver.Conn, error) { return quartz.Connect() }
