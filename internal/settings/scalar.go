package settings

import (
	"encoding"
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/gridpilot/gridpilot/internal/problem"
)

var durationType = reflect.TypeFor[time.Duration]()

// Text returns the text of a node that must hold a single value.
func Text(node *yaml.Node) (string, error) {
	switch {
	case IsNull(node):
		return "", problem.New("give it one, or remove the key", "has no value")
	case node.Kind != yaml.ScalarNode:
		return "", problem.New("", "wants a single value, not %s", Describe(node))
	}
	return node.Value, nil
}

func decodeScalar(node *yaml.Node, f field) error {
	text, err := Text(node)
	if err != nil {
		return err
	}
	v := f.value
	if u, ok := reflect.TypeAssert[encoding.TextUnmarshaler](v.Addr()); ok {
		return u.UnmarshalText([]byte(text))
	}
	if v.Kind() == reflect.String {
		return setString(f, text)
	}
	text = strings.TrimSpace(text)
	switch {
	case v.Kind() == reflect.Bool:
		return setBool(v, text)
	case v.Type() == durationType:
		return setDuration(f, text)
	case v.CanInt(), v.CanUint():
		return setWhole(f, text)
	case v.CanFloat():
		return setFloat(f, text)
	}
	return unsupported(v.Type())
}

func enum(tag reflect.StructTag) []string {
	return strings.FieldsFunc(tag.Get("enum"), func(r rune) bool { return r == ',' })
}

func setString(f field, text string) error {
	choices := enum(f.tag)
	if len(choices) == 0 {
		f.value.SetString(text)
		return nil
	}
	for _, choice := range choices {
		if strings.EqualFold(choice, strings.TrimSpace(text)) {
			f.value.SetString(choice)
			return nil
		}
	}
	return problem.New(problem.Suggest(text, choices), "%.60q is not one of %s", text, strings.Join(choices, ", "))
}

func setBool(v reflect.Value, text string) error {
	switch strings.ToLower(text) {
	case "true", "yes", "on", "1":
		v.SetBool(true)
	case "false", "no", "off", "0":
		v.SetBool(false)
	default:
		return problem.New("write true or false", "%.60q is neither true nor false", text)
	}
	return nil
}

func setDuration(f field, text string) error {
	d, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(text, " ", "")))
	if err != nil {
		if _, err := strconv.ParseFloat(text, 64); err == nil {
			return problem.New(fmt.Sprintf("add one, as in %sms or %[1]ss", text), "the duration %s has no unit", text)
		}
		return problem.New("write a number and ms, s, m or h, as in 20ms or 1.5s", "%.60q is not a duration", text)
	}
	if d < 0 {
		return problem.New("write a duration of 0 or more", "%s is negative", text)
	}
	f.value.SetInt(int64(d))
	return checkRange(f, text, float64(d))
}

func setWhole(f field, text string) error {
	n, ok := new(big.Int).SetString(strings.ReplaceAll(text, "_", ""), 10)
	if !ok {
		x, err := parseFloat(text) // 8.0 and 1e6 are whole too
		if err != nil || x != math.Trunc(x) {
			return problem.New("write a whole number", "%.60q is not a whole number", text)
		}
		n, _ = big.NewFloat(x).Int(nil)
	}
	x, _ := n.Float64()
	if err := checkRange(f, text, x); err != nil {
		return err
	}
	switch v := f.value; {
	case v.CanInt() && n.IsInt64() && !v.OverflowInt(n.Int64()):
		v.SetInt(n.Int64())
	case v.CanUint() && n.IsUint64() && !v.OverflowUint(n.Uint64()):
		v.SetUint(n.Uint64())
	case v.CanUint():
		return problem.New(fmt.Sprintf("write a value from 0 to %d", uint64(math.MaxUint64)>>(64-v.Type().Bits())), "%.60s is out of range", text)
	default:
		return problem.New("write a value nearer to 0", "%.60s is out of range", text)
	}
	return nil
}

func parseFloat(text string) (float64, error) {
	x, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	if err == nil && (math.IsNaN(x) || math.IsInf(x, 0)) {
		err = errors.New("not finite")
	}
	return x, err
}

func setFloat(f field, text string) error {
	x, err := parseFloat(text)
	if err != nil || f.value.OverflowFloat(x) {
		return problem.New("write a number such as 2 or 0.5", "%.60q is not a number", text)
	}
	f.value.SetFloat(x)
	return checkRange(f, text, x)
}

// bound returns the field's "min" or "max" tag as a number, or nil.
func bound(f field, name string) *float64 {
	if f.value.Type() == durationType {
		if d, err := time.ParseDuration(f.tag.Get(name)); err == nil {
			return new(float64(d))
		}
	} else if x, err := parseFloat(f.tag.Get(name)); err == nil {
		return &x
	}
	return nil
}

func checkRange(f field, text string, x float64) error {
	low, high := bound(f, "min"), bound(f, "max")
	if (low == nil || x >= *low) && (high == nil || x <= *high) {
		return nil
	}
	hint := fmt.Sprintf("write a value from %s to %s", f.tag.Get("min"), f.tag.Get("max"))
	if high == nil {
		hint = fmt.Sprintf("write %s or more", f.tag.Get("min"))
	} else if low == nil {
		hint = fmt.Sprintf("write %s or less", f.tag.Get("max"))
	}
	return problem.New(hint, "%.60s is out of range", text)
}
