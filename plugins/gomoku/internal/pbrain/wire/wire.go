// Package wire splits either direction of the Gomocup protocol into lines.
package wire

import (
	"bufio"
	"io"
	"iter"
	"strings"
)

// MaxLine is where a line is cut off.
const MaxLine = 4096

// Lines yields each line that is not blank, trimmed, as soon as it ends. The protocol lets a
// line end in CR, LF or both.
func Lines(r io.Reader) iter.Seq[string] {
	return func(yield func(string) bool) {
		input, line := bufio.NewReader(r), make([]byte, 0, MaxLine)
		for {
			b, err := input.ReadByte()
			if err == nil && b != '\r' && b != '\n' {
				if len(line) < MaxLine {
					line = append(line, b)
				}
				continue
			}
			if text := strings.TrimSpace(string(line)); text != "" && !yield(text) || err != nil {
				return
			}
			line = line[:0]
		}
	}
}
