package settings

import (
	"encoding"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/gridpilot/gridpilot/internal/problem"
)

// A Schema is the part of JSON Schema (draft 7) that settings need.
type Schema struct {
	Dialect     string `json:"$schema,omitempty"`
	Ref         string `json:"$ref,omitempty"`
	Description string `json:"description,omitempty"`
	// Type is a name or a list of names.
	Type       any               `json:"type,omitempty"`
	Enum       []string          `json:"enum,omitempty"`
	Pattern    string            `json:"pattern,omitempty"`
	Minimum    *float64          `json:"minimum,omitempty"`
	Maximum    *float64          `json:"maximum,omitempty"`
	Default    any               `json:"default,omitempty"`
	Items      *Schema           `json:"items,omitempty"`
	Properties map[string]Schema `json:"properties,omitempty"`
	Required   []string          `json:"required,omitempty"`
	// Additional is false, or the schema of a map's values.
	Additional  any               `json:"additionalProperties,omitempty"`
	AnyOf       []Schema          `json:"anyOf,omitempty"`
	Definitions map[string]Schema `json:"definitions,omitempty"`
}

// SolverRef is the reference by which a schema stands for a solver section.
const SolverRef = "#/definitions/solver"

// TopKeys returns the keys that the schema names at its top.
func (s Schema) TopKeys() []string { return slices.Sorted(maps.Keys(s.Properties)) }

// Keys returns the dotted keys that the schema names, each before those within it.
func (s Schema) Keys() []string {
	var all []string
	for _, name := range s.TopKeys() {
		all = append(all, name)
		for _, inner := range s.Properties[name].Keys() {
			all = append(all, problem.Join(name, inner))
		}
	}
	return all
}

// structOf returns the struct that v points to, or one without settings.
func structOf(v any) reflect.Value {
	if p := reflect.ValueOf(v); p.Kind() == reflect.Pointer && p.Elem().Kind() == reflect.Struct {
		return p.Elem()
	}
	return reflect.ValueOf(&struct{}{}).Elem()
}

// Schema describes the struct that defaults points to, whose values become the defaults.
func (c Codec) Schema(defaults any) Schema { return c.schema(field{value: structOf(defaults)}) }

func (c Codec) schema(f field) Schema {
	v := f.value
	element := func() field { return field{tag: f.tag, value: reflect.New(v.Type().Elem()).Elem()} }
	form, hasForm := c[v.Type()]
	_, isText := reflect.TypeAssert[encoding.TextUnmarshaler](v.Addr())
	var s Schema
	switch {
	case hasForm:
		s = form.Schema
	case v.Kind() == reflect.Pointer:
		s = c.schema(element())
	case isText:
		s.Type = []string{"string", "number"}
	case v.Type() == durationType:
		s.Type, s.Pattern = []string{"string", "integer"}, `^(0|([0-9.]+ ?(ns|us|µs|ms|s|m|h) ?)+)$`
	case v.Kind() == reflect.Struct:
		s = Schema{Type: []string{"object", "null"}, Properties: map[string]Schema{}, Additional: false}
		for _, inner := range fields(v) {
			s.Properties[inner.key] = c.schema(inner)
		}
	case v.Kind() == reflect.Map:
		s = Schema{Type: []string{"object", "null"}, Additional: c.schema(element())}
	case v.Kind() == reflect.Slice:
		item := c.schema(element())
		item.Description = ""
		s.AnyOf = []Schema{{Type: "array", Items: &item}, item}
	case v.Kind() == reflect.Bool:
		s.Type = "boolean"
	case v.Kind() == reflect.String:
		s.Type, s.Enum = "string", enum(f.tag)
	case v.CanFloat():
		s.Type, s.Minimum, s.Maximum = "number", bound(f, "min"), bound(f, "max")
	default:
		s.Type, s.Minimum, s.Maximum = "integer", bound(f, "min"), bound(f, "max")
	}
	s.Description = f.tag.Get("doc")
	if s.Properties == nil && !v.IsZero() {
		s.Default = c.value(v)
	}
	return s
}

// Values returns the settings in the struct that v points to, in a form for JSON or YAML.
func (c Codec) Values(v any) any { return c.value(structOf(v)) }

func (c Codec) value(v reflect.Value) any {
	if _, hasForm := c[v.Type()]; hasForm && v.Kind() != reflect.String {
		return nil
	}
	if v.Kind() == reflect.Pointer {
		if v.IsNil() {
			return nil
		}
		return c.value(v.Elem())
	}
	if v.Type() == durationType {
		return time.Duration(v.Int()).String()
	}
	if v.CanInterface() {
		if m, ok := reflect.TypeAssert[encoding.TextMarshaler](v); ok {
			return m
		}
	}
	switch v.Kind() {
	case reflect.Struct:
		values := map[string]any{}
		for _, f := range fields(v) {
			if value := c.value(f.value); value != nil {
				values[f.key] = value
			}
		}
		return values
	case reflect.Map:
		values := map[string]any{}
		for key, entry := range v.Seq2() {
			values[key.String()] = c.value(entry)
		}
		return values
	case reflect.Slice:
		values := make([]any, v.Len())
		for i := range values {
			values[i] = c.value(v.Index(i))
		}
		return values
	}
	return v.Interface()
}
