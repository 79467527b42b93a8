// Package vision turns pictures of a board into named cells. It knows no game and no display.
//
// [Learn] finds the kinds of piece in pictures of a board and returns a [Model], which can be
// saved, corrected and extended. A [Reader] made from a palette, with or without a model, then
// names the cells of each frame and says how sure it is. What it has not learnt it calls
// unknown. Package gridfind finds the [Layout] that both need.
package vision
