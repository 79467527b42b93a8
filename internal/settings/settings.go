// Package settings decodes YAML nodes strictly into tagged structs, and derives a JSON Schema
// from the same structs. The comment of package sdk describes the tags.
//
// It reads the text of each scalar itself, because YAML's own typing turns 010 into 8 and the
// colour 001100 into 576.
package settings

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gridpilot/gridpilot/internal/problem"
)

// A Codec holds the types that have a form of their own.
type Codec map[reflect.Type]Form

// A Form is how a config writes one type.
type Form struct {
	// Decode returns a value of the type. key says where the node stands.
	Decode func(node *yaml.Node, key string) (any, error)
	Schema Schema
}

// A field is one setting of a struct.
type field struct {
	key   string
	tag   reflect.StructTag
	value reflect.Value
}

func fields(v reflect.Value) []field {
	var all []field
	for i := range v.NumField() {
		f := v.Type().Field(i)
		key, options, _ := strings.Cut(f.Tag.Get("yaml"), ",")
		switch {
		case options == "inline" && f.Type.Kind() == reflect.Struct:
			all = append(all, fields(v.Field(i))...)
		case key != "" && key != "-" && f.IsExported():
			all = append(all, field{key, f.Tag, v.Field(i)})
		}
	}
	return all
}

// Decode lays node over the value that into points to. An error is a [*problem.Error] whose
// key is counted from node.
func (c Codec) Decode(node *yaml.Node, into any) error {
	v := reflect.ValueOf(into)
	if v.Kind() != reflect.Pointer || v.IsNil() {
		v = reflect.ValueOf(&struct{}{}) // not a pointer, so it has no settings
	}
	return c.decode(node, field{value: v.Elem()})
}

// IsNull reports whether a node holds no value.
func IsNull(node *yaml.Node) bool {
	return node == nil || node.Kind == 0 || node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null"
}

func (c Codec) decode(node *yaml.Node, f field) error {
	v := f.value
	if form, ok := c[v.Type()]; ok {
		value, err := form.Decode(node, f.key)
		if err != nil {
			return problem.Under(f.key, err)
		}
		v.Set(reflect.ValueOf(value))
		return nil
	}
	if v.Kind() == reflect.Pointer {
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		return c.decode(node, field{f.key, f.tag, v.Elem()})
	}
	if _, isText := reflect.TypeAssert[encoding.TextUnmarshaler](v.Addr()); !isText {
		switch v.Kind() {
		case reflect.Struct, reflect.Map:
			return c.decodeMapping(node, f)
		case reflect.Slice:
			return c.decodeList(node, f)
		}
	}
	if err := decodeScalar(node, f); err != nil {
		return problem.Under(f.key, err)
	}
	return nil
}

func (c Codec) decodeMapping(node *yaml.Node, f field) error {
	if IsNull(node) {
		return nil
	}
	if node.Kind != yaml.MappingNode {
		return problem.Under(f.key, problem.New(mappingHint(f.value), "wants keys with values, not %s", Describe(node)))
	}
	isMap := f.value.Kind() == reflect.Map
	seen := map[string]bool{}
	for i := 0; i+1 < len(node.Content); i += 2 {
		name, child := node.Content[i].Value, node.Content[i+1]
		key, identity, decode := problem.Join(f.key, name), strings.ToLower(name), c.decodeField
		if isMap {
			identity, decode = name, c.decodeEntry
		}
		if seen[identity] {
			return &problem.Error{Key: key, Message: "is given twice", Hint: "remove one of the two"}
		}
		seen[identity] = true
		if err := decode(child, f, name); err != nil {
			return err
		}
	}
	return nil
}

func (c Codec) decodeField(node *yaml.Node, parent field, name string) error {
	key, known := problem.Join(parent.key, name), fields(parent.value)
	i := slices.IndexFunc(known, func(f field) bool { return strings.EqualFold(f.key, name) })
	if i < 0 {
		return Unknown(key, name, keys(known))
	}
	return c.decode(node, field{key, known[i].tag, known[i].value})
}

// Unknown returns the error for a name, standing at key, that is none of the known keys.
func Unknown(key, name string, known []string) *problem.Error {
	hint := problem.Suggest(name, known)
	if before, after, ok := strings.Cut(name, ":"); ok {
		hint = fmt.Sprintf("put a space after the colon: %s: %s", before, after)
	} else if before, after, ok := strings.Cut(name, "."); ok {
		hint = fmt.Sprintf("in a file, keys nest: %s: {%s: …}", before, after)
	} else if hint == "" {
		hint = "remove it: there are no settings here"
	}
	return &problem.Error{Key: key, Message: "unknown key", Hint: hint}
}

func (c Codec) decodeEntry(node *yaml.Node, parent field, name string) error {
	m, key := parent.value, problem.Join(parent.key, name)
	if m.Type().Key().Kind() != reflect.String {
		return unsupported(m.Type())
	}
	entry := reflect.New(m.Type().Elem()).Elem()
	if err := c.decode(node, field{key, parent.tag, entry}); err != nil {
		return err
	}
	if m.IsNil() {
		m.Set(reflect.MakeMap(m.Type()))
	}
	m.SetMapIndex(reflect.ValueOf(name).Convert(m.Type().Key()), entry)
	return nil
}

// decodeList takes a lone item as a list of one.
func (c Codec) decodeList(node *yaml.Node, f field) error {
	if IsNull(node) {
		return nil
	}
	items := node.Content
	if node.Kind != yaml.SequenceNode {
		items = []*yaml.Node{node}
	}
	list := reflect.MakeSlice(f.value.Type(), len(items), len(items))
	for i, item := range items {
		if err := c.decode(item, field{problem.Item(f.key, i), f.tag, list.Index(i)}); err != nil {
			return err
		}
	}
	f.value.Set(list)
	return nil
}

func keys(all []field) []string {
	names := make([]string, len(all))
	for i, f := range all {
		names[i] = f.key
	}
	return names
}

func mappingHint(v reflect.Value) string {
	if v.Kind() != reflect.Struct || len(fields(v)) == 0 {
		return ""
	}
	return "its keys are " + strings.Join(keys(fields(v)), ", ")
}

// Describe names what a node holds, for an error message.
func Describe(node *yaml.Node) string {
	switch {
	case IsNull(node):
		return "nothing"
	case node.Kind == yaml.MappingNode:
		return "keys with values"
	case node.Kind == yaml.SequenceNode:
		return "a list"
	}
	return fmt.Sprintf("%.60q", node.Value)
}

func unsupported(t reflect.Type) error {
	return problem.New("this is a fault of the plugin", "a setting cannot have the type %v", t)
}
