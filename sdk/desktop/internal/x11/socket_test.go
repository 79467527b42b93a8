//go:build linux

package x11

import (
	"bytes"
	"testing"
)

func FuzzFindCookie(f *testing.F) {
	const entry = "\x01\x00" + "\x00\x04desk" + "\x00\x010" + "\x00\x12" + cookieName + "\x00\x04open"
	f.Add([]byte(entry))
	f.Add([]byte(entry[:len(entry)-1]))
	f.Fuzz(func(t *testing.T, file []byte) {
		cookie := findCookie(file, "desk", "0")
		if cookie != nil && (!bytes.Contains(file, cookie) || !bytes.Contains(file, []byte(cookieName))) {
			t.Errorf("%q is no cookie of %q", cookie, file)
		}
		if got := findCookie(append([]byte(entry), file...), "desk", "0"); string(got) != "open" {
			t.Errorf("what follows a whole entry turns its cookie into %q", got)
		}
	})
}
