package sdktest

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gridpilot/gridpilot/sdk"
)

// BoardOf returns a board at rest whose [sdk.Board.Position] is pos, for [Host.OnAwait] to answer
// with. The options "special", "cover" and "under" are its layers, and those that hold a number or
// a count such as "7/24" are its readouts. Other options are left out.
func BoardOf(pos sdk.Position) (sdk.Board, error) {
	board := sdk.Board{Grid: pos.Grid.Clone(), Layers: sdk.Layers{}, Readouts: map[string]sdk.Readout{}}
	for key, text := range pos.Options {
		switch layer := sdk.Layer(key); layer {
		case sdk.Special, sdk.Cover, sdk.Under:
			marks, err := pos.Layer(layer)
			if err != nil {
				return sdk.Board{}, fmt.Errorf("sdktest: %w", err)
			}
			board.Layers[layer] = marks
		default:
			value, total, _ := strings.Cut(text, "/")
			var number sdk.Readout
			number.Value, _ = strconv.Atoi(value)
			number.Total, _ = strconv.Atoi(total)
			if number.String() == text {
				board.Readouts[key] = number
			}
		}
	}
	return board, nil
}
