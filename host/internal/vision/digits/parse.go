package digits

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/gridpilot/gridpilot/sdk"
)

var (
	// token finds digits and doubtful characters, with the separators between them.
	token = regexp.MustCompile(`[\d?]+(?:(?: ?[,:/] ?| )[\d?]+)*`)
	// labelEnd is the doubtful end of a label, with its colon.
	labelEnd = regexp.MustCompile(`^\?[? ]*: ?`)
	// aside is a doubtful character that cannot be a group of the number beside it, such as an icon.
	aside = regexp.MustCompile(`^\? (\d{1,2}(?:\D.*)?|\d{4}.*)$|^(.*\d) \?$`)

	whole = regexp.MustCompile(`^(?:\d{1,15}|[1-9]\d{0,2}(?:(?:, ?\d{3}){1,4}|(?: \d{3}){1,4}))$`)
	clock = regexp.MustCompile(`^\d{1,3}(?::[0-5]\d){1,2}$`)

	// What stands before and after a number may show that it is part of a word, is a part of a
	// longer number, is multiplied, or is negative.
	wordEnd, wordStart = regexp.MustCompile(`[aK]$`), regexp.MustCompile(`^[aK][aK?]{2}`)
	partBefore         = regexp.MustCompile(`(?:^|[^aK?])(?:/ ?|[,:])$`)
	partAfter          = regexp.MustCompile(`^(?: ?/|[,:]| ?K(?:$|[^aK?]))`)
	negative           = regexp.MustCompile(`(?:^|[ :])-$`)
)

// findNumber returns the one number in a spelt line. count is how many things there look like
// numbers, whether or not they can be read.
func findNumber(text string) (number sdk.Readout, count int, ok bool) {
	for _, at := range token.FindAllStringIndex(text, -1) {
		before, found, after := text[:at[0]], text[at[0]:at[1]], text[at[1]:]
		joined := wordEnd.MatchString(before)
		if !strings.ContainsAny(found, "0123456789") || len(found) == 1 && (wordStart.MatchString(after) || joined && after != "" && isLetter(after[0])) {
			continue
		}
		count++
		if label := labelEnd.FindString(found); label != "" && (joined || strings.HasSuffix(label, " ")) {
			before, found, joined = before+label, found[len(label):], false
		}
		number, ok = parse(aside.ReplaceAllString(found, "$1$2"))
		// The last letter of a label may have passed for a digit.
		ok = ok && !partBefore.MatchString(before) && !partAfter.MatchString(after) && (!joined || !strings.Contains(found, " "))
		if negative.MatchString(before) {
			number.Value = -number.Value
		}
	}
	if count != 1 || !ok {
		return sdk.Readout{}, count, false
	}
	return number, count, true
}

// parse reads a whole number with commas or spaces between its groups, a count such as "7/24", or a clock.
func parse(text string) (number sdk.Readout, ok bool) {
	if value, total, isCount := strings.Cut(text, "/"); isCount {
		var hasTotal bool
		number.Value, ok = parseWhole(strings.TrimSpace(value))
		number.Total, hasTotal = parseWhole(strings.TrimSpace(total))
		return number, ok && hasTotal
	}
	if tight := strings.NewReplacer(" : ", ":", ": ", ":", " :", ":").Replace(text); clock.MatchString(tight) {
		for part := range strings.SplitSeq(tight, ":") {
			n, _ := parseWhole(part)
			number.Value = 60*number.Value + n
		}
		return number, true
	}
	number.Value, ok = parseWhole(text)
	return number, ok
}

func parseWhole(text string) (int, bool) {
	n, err := strconv.Atoi(strings.NewReplacer(",", "", " ", "").Replace(text))
	return n, err == nil && whole.MatchString(text)
}
