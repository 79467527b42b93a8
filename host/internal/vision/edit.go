package vision

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
	"github.com/gridpilot/gridpilot/sdk"
)

// Rename gives a kind another name.
func (m *Model) Rename(from, to string) (*Model, error) {
	i, err := m.piece(from)
	if err == nil && from != to {
		err = m.checkFree(to)
	}
	if err != nil {
		return nil, err
	}
	out := m.clone()
	out.kinds[i].Name = to
	return out, nil
}

// Merge makes the looks of one kind count as another, and drops the first.
func (m *Model) Merge(from, into string) (*Model, error) {
	i, err := m.piece(from)
	if err != nil {
		return nil, err
	}
	j, err := m.piece(into)
	if err != nil {
		return nil, err
	}
	if i == j {
		return nil, &sdk.Error{Message: fmt.Sprintf("%q cannot be merged into itself", from)}
	}
	out := m.clone()
	out.kinds[j].looks = withLooks(m.kinds[j].looks, m.kinds[i].looks...)
	out.kinds[j].unseen = m.kinds[j].unseen && len(out.kinds[j].looks) == 0
	out.kinds = slices.Delete(out.kinds, i, i+1)
	return out, nil
}

// Adopt adds a cluster, as a new kind or as more looks of the kind of that name.
func (m *Model) Adopt(n Cluster) (*Model, error) {
	out := m.clone()
	if err := out.addLooks(n.Swatch, patch.Looks(0, n.looks...)...); err != nil {
		return nil, err
	}
	if out.countLooks() > maxLooks {
		return nil, errTooManyLooks
	}
	return out, nil
}

var (
	errPaletteFull  = &sdk.Error{Message: fmt.Sprintf("a palette has at most %d kinds", maxKinds), Hint: "merge kinds that are the same piece"}
	errTooManyLooks = &sdk.Error{
		Message: fmt.Sprintf("a looks file holds at most %d looks", maxLooks),
		Hint:    `start afresh with "gridpilot calibrate --replace", and teach what is read wrongly`,
	}
)

// addLooks adds looks to the kind that has the swatch's name, or to a new one. It changes the model.
func (m *Model) addLooks(swatch Swatch, looks ...patch.Look) error {
	if i, err := m.piece(swatch.Name); err == nil {
		m.kinds[i].looks, m.kinds[i].unseen = withLooks(m.kinds[i].looks, looks...), false
		return nil
	}
	if err := m.checkFree(swatch.Name); err != nil {
		return err
	}
	if len(m.kinds) == maxKinds {
		return errPaletteFull
	}
	swatch.Color = m.freeColor(swatch.Color)
	m.kinds = append(m.kinds, kind{Swatch: swatch, looks: withLooks(looks)})
	return nil
}

// piece returns the index of a kind other than the bare board.
func (m *Model) piece(name string) (int, error) {
	i := m.index(name)
	switch {
	case i < 0:
		return 0, &sdk.Error{Message: fmt.Sprintf("there is no kind %.70q", name), Hint: "the kinds are " + strings.Join(m.names(), ", ")}
	case name == EmptyName && m.bare != nil:
		return 0, &sdk.Error{Message: fmt.Sprintf("%q is the bare board, and keeps that name", name)}
	}
	return i, nil
}

// checkFree refuses a name that a further kind cannot have.
func (m *Model) checkFree(name string) error {
	switch {
	case m.index(name) >= 0:
		return &sdk.Error{Message: fmt.Sprintf("there is already a kind %q", name), Hint: "choose another name, or merge the two"}
	case name == EmptyName:
		return &sdk.Error{Message: fmt.Sprintf("the name %q is kept for the bare board", name)}
	}
	return checkName(name)
}
