package config

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk/files"
)

// A Change gives a dotted key a new value: a string, a number, a *Region, a Palette, Regions,
// [WithButton] or [WithoutButton].
type Change struct {
	Key   string
	Value any
}

// Edit writes changes into a config file. It keeps the comments, and leaves the lines of every
// other top-level key exactly as they are. The result is UTF-8, with the file's own line ends.
func Edit(path string, changes ...Change) error {
	if len(changes) == 0 {
		return nil
	}
	data, err := files.ReadText(path, MaxSize)
	if err != nil {
		return err
	}
	text := lineFeeds.Replace(string(data))
	for _, change := range changes {
		if text, err = apply(path, text, change); err != nil {
			return fmt.Errorf("writing %s into %s: %w", change.Key, path, err)
		}
	}
	if bytes.Contains(data, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return files.Write(path, []byte(text))
}

// Bake returns the text of a config with the key=value pairs of sets written into it.
func Bake(name string, text []byte, sets []string) ([]byte, error) {
	cfg, err := Parse(name, text, sets)
	if err != nil {
		return nil, err
	}
	baked := string(text)
	for _, o := range cfg.doc.overrides {
		if o.layer == fromCommandLine {
			if baked, err = apply(name, baked, Change{Key: o.key, Value: o.value}); err != nil {
				return nil, err
			}
		}
	}
	return []byte(baked), nil
}

func apply(path, text string, change Change) (string, error) {
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte(text), &doc); err != nil {
		return "", err
	}
	if len(doc.Content) == 0 || doc.Content[0].Kind != yaml.MappingNode {
		return "", problem.New("", "the file is no longer a config")
	}
	root := doc.Content[0]
	top, _, _ := strings.Cut(change.Key, ".")
	if _, old, _ := child(root, top); old != nil && old.Kind == yaml.AliasNode {
		*old = *clone(old.Alias)
	}
	_, old := lookup(root, change.Key)
	value, err := encodeValue(change.Value, old)
	if err != nil {
		return "", err
	}
	graft(root, change.Key, value)

	// Encoding the whole tree keeps comments but not blank lines or alignment, so it serves
	// only where the splice does not say the same, as in a file that is one flow mapping.
	whole, err := encode(&doc)
	if err != nil {
		return "", err
	}
	want, err := parseFile(path, []byte(whole))
	if err != nil {
		return "", err
	}
	spliced, err := splice(text, root, top)
	if err != nil {
		return "", err
	}
	if got, err := parseFile(path, []byte(spliced)); err == nil && flatten(got) == flatten(want) {
		return spliced, nil
	}
	return whole, nil
}

// splice replaces the lines of one top-level key by its new encoding, or appends them.
func splice(text string, root *yaml.Node, top string) (string, error) {
	lines := strings.SplitAfter(strings.TrimSuffix(text, "\n")+"\n", "\n")
	key, value, _ := child(root, top)
	start, end := len(lines), len(lines)
	if key.Line > 0 {
		start = min(key.Line-1, end)
		if next := slices.Index(root.Content, key) + 2; next < len(root.Content) {
			end = min(max(root.Content[next].Line-1, start), end)
		}
		for end > start+1 && isFiller(lines[end-1]) {
			end--
		}
	}
	bare := *key
	bare.HeadComment, bare.FootComment = "", "" // those lines stay where they are
	pair, err := encode(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{&bare, value}})
	fresh := strings.SplitAfter(pair, "\n")
	for len(fresh) > 1 && isFiller(fresh[len(fresh)-1]) {
		fresh = fresh[:len(fresh)-1]
	}
	return strings.Join(slices.Concat(lines[:start], fresh, lines[end:]), ""), err
}

func isFiller(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}

func encode(node *yaml.Node) (string, error) {
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(node); err != nil {
		return "", err
	}
	err := encoder.Close()
	return out.String(), err
}

// encodeValue returns the node for a value. old is the node that it replaces, or nil.
func encodeValue(value any, old *yaml.Node) (*yaml.Node, error) {
	node := &yaml.Node{}
	switch value := value.(type) {
	case *yaml.Node:
		return value, nil
	case Palette:
		return encodePalette(value, old), nil
	case WithButton:
		return value.encode(old), nil
	case WithoutButton:
		return value.encode(old), nil
	case Regions:
		return encodeReadouts(value, old)
	case *Region:
		err := node.Encode(value)
		node.Style = yaml.FlowStyle
		for _, inner := range node.Content {
			inner.Style = 0 // the encoder quotes "y", which YAML 1.1 took for a boolean
		}
		return node, err
	}
	return node, node.Encode(value)
}

// encodePalette keeps the spelling and the comments of the entries that stay.
func encodePalette(palette Palette, old *yaml.Node) *yaml.Node {
	node := mapping()
	if old == nil || old.Kind != yaml.MappingNode {
		old = mapping()
	}
	node.Style = old.Style
	for _, swatch := range palette {
		key, value := scalar(swatch.Name), scalar(Hex(swatch.Color))
		value.Style = yaml.DoubleQuotedStyle
		for i := 0; i+1 < len(old.Content); i += 2 {
			oldKey, oldValue := old.Content[i], old.Content[i+1]
			if c, err := decodeColour(oldValue); err == nil && c == swatch.Color {
				key.HeadComment, key.FootComment, value = oldKey.HeadComment, oldKey.FootComment, oldValue
				break
			} else if oldKey.Value == swatch.Name {
				key, value.LineComment = oldKey, oldValue.LineComment
			}
		}
		node.Content = append(node.Content, key, value)
	}
	return node
}

// encodeReadouts keeps the order and the comments of the entries that stay.
func encodeReadouts(regions Regions, old *yaml.Node) (*yaml.Node, error) {
	node := mapping()
	for i := 0; old != nil && old.Kind == yaml.MappingNode && i+1 < len(old.Content); i += 2 {
		if _, stays := regions[old.Content[i].Value]; stays {
			node.Style, node.Content = old.Style, append(node.Content, old.Content[i:i+2]...)
		}
	}
	for _, name := range regions.Names() {
		region, err := encodeValue(RegionOf(regions[name]), nil)
		if err != nil {
			return nil, err
		}
		if _, entry, _ := child(node, name); entry == nil {
			node.Content = append(node.Content, scalar(name), &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle})
		}
		graft(node, name+".region", region)
	}
	return node, nil
}
