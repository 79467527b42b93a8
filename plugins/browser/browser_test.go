package browser

import (
	"errors"
	"testing"

	"github.com/gridpilot/gridpilot/sdk"
)

func TestSites(t *testing.T) {
	for address, want := range map[string]string{
		"https://games.Example.co.uk./play?x=1": "example.co.uk",
		"http://example.com:8080/100%":          "example.com",
		"https://example.com@example.org/":      "example.org",
		"https://alice.github.io/game":          "alice.github.io",
		"https://www.bücher.de/":                "xn--bcher-kva.de",
		"http://localhost:8000/":                "localhost:8000",
		"http://127.0.0.1:80/":                  "127.0.0.1",
		"http://[::1]:8000/":                    "[::1]:8000",
		"file:///games/index.html":              "file:",
		"about:blank":                           "about:",
	} {
		if got := siteOf(address); got != want {
			t.Errorf("%s: got %q, want %q", address, got, want)
		}
	}
}

func TestDebuggingAddresses(t *testing.T) {
	for text, want := range map[string]string{
		"9222": "127.0.0.1:9222", "http://localhost:9222/": "127.0.0.1:9222", "[::1]:9222": "[::1]:9222",
		"example.com:9222": "", "0": "", "70000": "", "true": "",
	} {
		if got, err := debuggingAddress(text); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestSettingsThatAreRefused(t *testing.T) {
	for key, all := range map[string][]settings{
		"url":      {{}, {URL: "example.com/game"}, {URL: "javascript:play()"}, {URL: "https://"}},
		"flags[1]": {{URL: "https://example.com", Flags: []string{"--lang=de", "incognito"}}},
		"attach":   {{Attach: "yes"}},
	} {
		for _, s := range all {
			if fault, ok := errors.AsType[*sdk.Error](s.Validate()); !ok || fault.Key != key {
				t.Errorf("%+v: got %v, want a fault of %s", s, fault, key)
			}
		}
	}
}
