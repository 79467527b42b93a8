package session

import (
	"context"

	"github.com/gridpilot/gridpilot/sdk"
)

// EndGame ends the present game as a button does.
func (s *Session) EndGame(ctx context.Context, result sdk.Result) { s.endGame(ctx, result) }
