package desktop

import (
	"github.com/gridpilot/gridpilot/sdk/desktop/internal/driver"
	"github.com/gridpilot/gridpilot/sdk/desktop/internal/x11"
)

func (o Options) connect() (driver.Conn, error) { return x11.Connect(o.Portable) }
