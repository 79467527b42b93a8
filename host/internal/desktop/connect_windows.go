package desktop

import (
	"github.com/gridpilot/gridpilot/host/internal/desktop/driver"
	"github.com/gridpilot/gridpilot/host/internal/desktop/win32"
)

// On Windows every capture is portable.
func connect(Options) (driver.Session, error) { return win32.Connect() }
