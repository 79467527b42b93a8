package brain

import (
	"bufio"
	"context"
	"io"
	"strings"
	"time"

	"github.com/gridpilot/gridpilot/sdk/files"
)

const (
	// maxLine is where a line is cut off.
	maxLine = 4096
	// backlog is how many lines are read ahead of a search, in case one of them stops it.
	backlog = 4096
)

// A line is one line from the manager.
type line struct {
	// word is the first word in upper case, and rest what follows it.
	word, rest string
	arrived    time.Time
	// ctx ends when a later line calls for a stop.
	ctx context.Context
}

// readLines sends the lines of r, up to END, and closes the channel.
func readLines(r io.Reader) <-chan line {
	lines := make(chan line, backlog)
	go func() {
		defer close(lines)
		for input := bufio.NewReaderSize(files.Text(r), maxLine); readUntilStop(input, lines); {
			continue
		}
	}()
	return lines
}

// readUntilStop sends lines that share one context, and reports whether more may follow.
func readUntilStop(input *bufio.Reader, lines chan<- line) bool {
	ctx, stop := context.WithCancel(context.Background())
	for cutOff := false; ; {
		text, more, err := input.ReadLine()
		if err != nil {
			_ = stop // a script that ends without END still gets its searches in full
			return false
		}
		if words := strings.Fields(string(text)); len(words) > 0 && !cutOff {
			word := strings.ToUpper(words[0])
			if word == "YXSTOP" || word == "END" {
				stop()
				return word != "END"
			}
			lines <- line{word, strings.Join(words[1:], " "), time.Now(), ctx}
		}
		cutOff = more
	}
}
