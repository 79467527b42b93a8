//go:build !linux && !windows && !darwin

package desktop

import (
	"runtime"

	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/desktop/internal/driver"
)

func (Options) connect() (driver.Conn, error) {
	return nil, &sdk.Error{
		Message: "gridpilot has no desktop driver for " + runtime.GOOS,
		Hint:    `use a display plugin; "gridpilot demo" needs no desktop`,
	}
}
