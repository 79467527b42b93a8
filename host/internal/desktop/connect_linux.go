package desktop

import (
	"github.com/gridpilot/gridpilot/host/internal/desktop/driver"
	"github.com/gridpilot/gridpilot/host/internal/desktop/x11"
)

func connect(options Options) (driver.Session, error) { return x11.Connect(options.Portable) }
