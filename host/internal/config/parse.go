package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/internal/settings"
)

// maxNodes bounds a config after its aliases are expanded.
const maxNodes = 10_000

var (
	lineFeeds = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	// bareColour finds a key whose value YAML takes for a comment.
	bareColour = regexp.MustCompile(`^[^#]*?([^\s{,#]+): +(#(?:[[:xdigit:]]{6}|[[:xdigit:]]{3}))(?:\s*$|\s*[,}]|\s+#)`)
	// oddSpace finds one outside quotes and comments.
	oddSpace = regexp.MustCompile(`^(?:[^#"']|"[^"]*"|'[^']*')*[\x{a0}\x{3000}]`)
	// oddKey finds one that indents a key or follows its colon, where YAML may take it for text.
	oddKey     = regexp.MustCompile(`^[ -]*(?:[\x{a0}\x{3000}][ \x{a0}\x{3000}]*\w+:|\w+:[\x{a0}\x{3000}])`)
	syntaxLine = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
)

// parseFile returns the one mapping that a config file holds.
func parseFile(name string, text []byte) (*yaml.Node, error) {
	at := func(line int, hint, format string, args ...any) error {
		return invalid(problem.New(hint, "%s:%d: %s", name, line, fmt.Sprintf(format, args...)))
	}
	lines := strings.Split(lineFeeds.Replace(string(text)), "\n")
	for i, line := range lines {
		if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			return nil, at(i+1, "save the file as UTF-8", "this line is not UTF-8 text")
		}
		if oddKey.MatchString(line) {
			return nil, at(i+1, "type a plain one instead", "this line has a no-break or full-width space")
		}
		if m := bareColour.FindStringSubmatch(line); m != nil && strings.Count(m[0], `"`)%2 == 0 && strings.Count(m[0], "'")%2 == 0 {
			return nil, at(i+1, fmt.Sprintf("put it in quotes: %s: %q", m[1], m[2]), "%s: has no value, because %s starts a comment", m[1], m[2])
		}
	}

	root := mapping()
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var doc yaml.Node
		if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			line, message := splitSyntaxError(err)
			return nil, at(line, syntaxHint(message, lines, line), "%s", message)
		}
		switch node := doc.Content[0]; {
		case settings.IsNull(node):
		case len(root.Content) > 0:
			return nil, at(doc.Line, `remove the "---", or give each config a file of its own`, "a second YAML document starts here")
		case node.Kind != yaml.MappingNode:
			return nil, at(node.Line, `start with a line such as "game: match3", with a space after the colon`, "a config is keys with values, not %s", settings.Describe(node))
		default:
			root = node
		}
	}
	budget := maxNodes
	root = expand(root, &budget, 0)
	if budget < 0 {
		return nil, at(1, "write the values out", "the aliases refer to themselves, or the config has more than %d keys and values", maxNodes)
	}
	return root, nil
}

func splitSyntaxError(err error) (line int, message string) {
	m := syntaxLine.FindStringSubmatch(err.Error())
	if m == nil {
		return 1, err.Error()
	}
	line, _ = strconv.Atoi(m[1]) // yaml leaves out the number of the first line
	return max(line, 1), strings.TrimPrefix(err.Error(), m[0])
}

func syntaxHint(message string, lines []string, line int) string {
	near := lines[min(line-1, len(lines)):min(line+1, len(lines))]
	odd := slices.IndexFunc(lines[:min(line+1, len(lines))], oddSpace.MatchString) // YAML may stumble only further on
	switch {
	case slices.ContainsFunc(near, func(l string) bool { return strings.HasPrefix(strings.TrimLeft(l, " "), "\t") }):
		return "indent with spaces, not tabs"
	case odd >= 0:
		return fmt.Sprintf("line %d has a no-break or full-width space: type a plain one instead", odd+1)
	case strings.HasPrefix(strings.Join(near, ""), "```"):
		return "remove the ``` lines, which belong to the page that this was copied from"
	case strings.Contains(message, "escape") || strings.Contains(message, "hexdecimal"):
		return "put text that has a backslash in 'single quotes'"
	}
	return "check the indentation, quotes and brackets around this line"
}

// expand replaces aliases and merge keys by what they stand for. It leaves budget below zero
// if the tree is too large or too deep.
func expand(node *yaml.Node, budget *int, depth int) *yaml.Node {
	const maxDepth = 64
	*budget--
	if *budget < 0 || depth > maxDepth {
		*budget = -1
		return mapping()
	}
	if node.Kind == yaml.AliasNode {
		return expand(node.Alias, budget, depth+1)
	}
	out := &yaml.Node{Kind: node.Kind, Style: node.Style, Tag: node.Tag, Value: node.Value, Line: node.Line}
	var merged []*yaml.Node
	for i := 0; i < len(node.Content); i++ {
		if node.Kind != yaml.MappingNode || i%2 == 1 || node.Content[i].Tag != "!!merge" {
			out.Content = append(out.Content, expand(node.Content[i], budget, depth+1))
			continue
		}
		i++
		if source := expand(node.Content[i], budget, depth+1); source.Kind == yaml.SequenceNode {
			merged = append(merged, source.Content...)
		} else {
			merged = append(merged, source)
		}
	}
	for _, source := range merged {
		for i := 0; i+1 < len(source.Content); i += 2 {
			if _, existing, _ := child(out, source.Content[i].Value); existing == nil {
				out.Content = append(out.Content, source.Content[i], source.Content[i+1])
			}
		}
	}
	return out
}
