package vision

import "github.com/gridpilot/gridpilot/host/internal/vision/patch"

// RefuseNeutralLight leaves the reader as a frame does that reads a little worse in the light that was learnt in.
func (r *Reader) RefuseNeutralLight() { r.light.refused, r.light.wait = patch.Neutral, refusalFrames }

// Gain returns the reader's correction for the light.
func (r *Reader) Gain() patch.Gain { return r.light.gain }
