package desktop

import (
	"github.com/gridpilot/gridpilot/sdk/desktop/internal/driver"
	"github.com/gridpilot/gridpilot/sdk/desktop/internal/win32"
)

// On Windows every capture is portable.
func (Options) connect() (driver.Conn, error) { return win32.Connect() }
