package config

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

// MaxButtons bounds the work of a search for them.
const MaxButtons = 64

// A Button is a picture that is clicked wherever it shows in the game's window.
type Button struct {
	Picture sdk.Path   `yaml:"picture" doc:"a picture of the button, cropped from a screenshot"`
	Means   sdk.Result `yaml:"means" enum:"won,lost" doc:"how the game has ended when it shows"`
}

func checkButtons(buttons []Button) error {
	if len(buttons) > MaxButtons {
		return problem.Under("buttons", problem.New("", "has more than %d pictures", MaxButtons))
	}
	for i, b := range buttons {
		switch key := problem.Item("buttons", i); {
		case b.Picture == "":
			return problem.Under(key, problem.New("write buttons: [{picture: next.png, means: won}]", "needs a picture"))
		case slices.ContainsFunc(buttons[:i], func(other Button) bool { return other.Picture == b.Picture }):
			return problem.Under(key, problem.New("remove one of the two", "has the picture of an earlier button"))
		}
	}
	return nil
}

// WithButton is the value of a [Change] to "buttons" that adds one. Its path counts from the config.
type WithButton Button

// WithoutButton is the value of a [Change] to "buttons" that removes the one at this index.
type WithoutButton int

// buttonList returns a list with the entries of old, as they are written.
func buttonList(old *yaml.Node) *yaml.Node {
	list := &yaml.Node{Kind: yaml.SequenceNode}
	if old != nil && old.Kind == yaml.SequenceNode && len(old.Content) > 0 {
		list.Style, list.Content = old.Style, slices.Clone(old.Content)
	}
	return list
}

func (b WithButton) encode(old *yaml.Node) *yaml.Node {
	entry := &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle, Content: []*yaml.Node{scalar("picture"), scalar(string(b.Picture))}}
	if b.Means != "" {
		entry.Content = append(entry.Content, scalar("means"), scalar(string(b.Means)))
	}
	list := buttonList(old)
	list.Content = append(list.Content, entry)
	return list
}

func (i WithoutButton) encode(old *yaml.Node) *yaml.Node {
	list := buttonList(old)
	if int(i) < len(list.Content) {
		list.Content = slices.Delete(list.Content, int(i), int(i)+1)
	}
	return list
}
