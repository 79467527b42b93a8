package settings_test

import (
	"encoding/json"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/internal/settings"
)

type inner struct {
	Small uint8 `yaml:"small"`
}

type sample struct {
	Count   int                `yaml:"count" min:"1" max:"20" doc:"how many"`
	Ratio   float64            `yaml:"ratio" min:"0"`
	On      bool               `yaml:"on"`
	Style   string             `yaml:"style" enum:"drag,click"`
	Name    string             `yaml:"name"`
	Wait    time.Duration      `yaml:"wait" max:"1m"`
	Seed    *uint64            `yaml:"seed"`
	Address netip.Addr         `yaml:"address"`
	List    []inner            `yaml:"list"`
	Weights map[string]float64 `yaml:"weights"`
	Inner   inner              `yaml:",inline"`
	State   int
}

func defaults() *sample { return &sample{Count: 5, Wait: time.Second} }

func decode(text string) (*sample, error) {
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte(text), &doc); err != nil || len(doc.Content) == 0 {
		return defaults(), err
	}
	s := defaults()
	return s, settings.Codec{}.Decode(doc.Content[0], s)
}

func TestValuesMeanWhatWasTyped(t *testing.T) {
	for text, change := range map[string]func(*sample){
		"count: 010":                 func(s *sample) { s.Count = 10 },
		`COUNT: "8"`:                 func(s *sample) { s.Count = 8 },
		"count: 2e1":                 func(s *sample) { s.Count = 20 },
		"on: Yes":                    func(s *sample) { s.On = true },
		"on: off":                    func(*sample) {},
		"style: Click":               func(s *sample) { s.Style = "click" },
		"name: 001100":               func(s *sample) { s.Name = "001100" },
		"wait: 1.5 S":                func(s *sample) { s.Wait = 1500 * time.Millisecond },
		"wait: 0":                    func(s *sample) { s.Wait = 0 },
		"seed: 18446744073709551615": func(s *sample) { s.Seed = new(uint64(1<<64 - 1)) },
		"address: 127.0.0.1":         func(s *sample) { s.Address = netip.MustParseAddr("127.0.0.1") },
		"list: {small: 1}":           func(s *sample) { s.List = []inner{{1}} },
		"weights: {X: 1, x: 2}":      func(s *sample) { s.Weights = map[string]float64{"X": 1, "x": 2} },
		"weights:":                   func(*sample) {},
		"small: 255":                 func(s *sample) { s.Inner.Small = 255 },
	} {
		want := defaults()
		change(want)
		if got, err := decode(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s gave %+v, %v", text, got, err)
		}
	}
}

func TestErrorsNameTheKeyAndTheMend(t *testing.T) {
	for text, want := range map[string]string{
		"cuont: 3":                        `cuont: unknown key | did you mean "count"?`,
		"state: 3":                        `state: unknown key`,
		"{count:3}":                       `count:3: unknown key | put a space after the colon`,
		"weights.a: 3":                    `weights.a: unknown key | in a file, keys nest`,
		"{count: 3, Count: 4}":            `Count: is given twice`,
		"count: 1.9":                      `count: "1.9" is not a whole number`,
		"count: 21":                       `count: 21 is out of range | write a value from 1 to 20`,
		"count:":                          `count: has no value`,
		"count: [1]":                      `count: wants a single value, not a list`,
		"ratio: -1":                       `ratio: -1 is out of range | write 0 or more`,
		"ratio: .nan":                     `ratio: ".nan" is not a number`,
		"ratio: Inf":                      `ratio: "Inf" is not a number`,
		"on: maybe":                       `on: "maybe" is neither true nor false`,
		"wait: 500":                       `wait: the duration 500 has no unit | add one, as in 500ms`,
		"wait: -1s":                       `wait: -1s is negative`,
		"wait: 2m":                        `wait: 2m is out of range | write 1m or less`,
		"seed: -1":                        `seed: -1 is out of range`,
		"list: [{small: 1},{small: 300}]": `list[1].small: 300 is out of range | write a value from 0 to 255`,
		"weights: 3":                      `weights: wants keys with values, not "3"`,
	} {
		_, err := decode(text)
		if err == nil {
			t.Errorf("%s was taken", text)
		} else if got := err.Error() + " | " + problem.From(err).Hint; !strings.HasPrefix(got, want) {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestSchema(t *testing.T) {
	schema := settings.Codec{}.Schema(defaults())
	for key, want := range map[string]string{
		"count": `{"description":"how many","type":"integer","minimum":1,"maximum":20,"default":5}`,
		"style": `{"type":"string","enum":["drag","click"]}`,
		"small": `{"type":"integer"}`,
		"state": `{}`,
	} {
		if got, _ := json.Marshal(schema.Properties[key]); string(got) != want {
			t.Errorf("%s: %s", key, got)
		}
	}
	if schema.Properties["wait"].Default != "1s" || schema.Additional != false {
		t.Errorf("schema %+v", schema)
	}
}

// Whatever is taken can be written out and taken again, to the same effect.
func FuzzDecode(f *testing.F) {
	f.Add("{count: 3, ratio: 0.5, on: yes, style: drag, wait: 20ms, seed: 9, list: [{small: 2}], weights: {a: 1}}")
	f.Fuzz(func(t *testing.T, text string) {
		first, err := decode(text)
		if err != nil {
			return
		}
		written, err := yaml.Marshal(settings.Codec{}.Values(first))
		if err != nil {
			t.Fatal(err)
		}
		second, err := decode(strings.Replace(string(written), `style: ""`, "", 1))
		if err != nil || second.Count != first.Count || second.Wait != first.Wait || second.Ratio != first.Ratio {
			t.Errorf("%q became %q: %v", text, written, err)
		}
	})
}
