package report

import (
	"io"
	"regexp"
)

// A Mark is what a page says of itself in its head, for the folder's retention.
type Mark struct {
	// Folder is the name that gridpilot chose for its folder. While that has this name, it may be pruned.
	Folder string
	// Played says that the run has made a move.
	Played bool
}

var markPattern = regexp.MustCompile(`<meta name="gridpilot-report" content="1 ([\w-]+) (true|false)">`)

// ReadMark returns the mark of a page, or the zero mark if it has none.
func ReadMark(page io.Reader) Mark {
	head, _ := io.ReadAll(io.LimitReader(page, 512)) // what cannot be read has none
	m := markPattern.FindSubmatch(head)
	if m == nil {
		return Mark{}
	}
	return Mark{Folder: string(m[1]), Played: string(m[2]) == "true"}
}
