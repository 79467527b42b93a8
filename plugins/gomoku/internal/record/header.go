package record

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
)

// headerNames lists the SGF properties that a [Record] has fields for, or that describe the file.
var headerNames = []string{"FF", "GM", "CA", "AP", "SZ", "RU", "RE", "PB", "PW", "DT"}

// A header holds those properties, wherever on the main line they stand.
type header struct {
	props map[string]token
	// komi says that the game has a property that only Go needs.
	komi bool
}

func (h *header) add(t token) {
	if slices.Contains(headerNames, t.Name) {
		h.props[t.Name] = t
	}
	h.komi = h.komi || t.Name == "KM" || t.Name == "HA"
}

func (h *header) text(name string) string { return h.props[name].simple() }

func (t token) fault(err error) error {
	return fmt.Errorf("line %d: %s[%.20s]: %w", t.line, t.Name, t.simple(), err)
}

// sgfRules maps RU values to rules; the first that fits holds. Opening protocols stand for the rule
// that they are played under, and the numbers are those of the Gomocup protocol.
var sgfRules = []struct {
	pattern *regexp.Regexp
	rule    rules.Rule
}{
	{regexp.MustCompile(`(?i)^freestyle|[无無]禁`), rules.Freestyle},
	{regexp.MustCompile(`(?i)renju|^rif|soosyrv|taraguchi|tarannikov|yamaguchi|sakata|[连連]珠|有禁|^[24]$`), rules.Renju},
	{regexp.MustCompile(`(?i)free|^0$`), rules.Freestyle},
	{regexp.MustCompile(`(?i)standard|exact|swap2|^1$`), rules.Standard},
}

var (
	// otherRule matches games of five in a row that gridpilot would score wrongly.
	otherRule = regexp.MustCompile(`(?i)\b(caro|pente|ninuki|connect ?6)\b`)
	anyGomoku = regexp.MustCompile(`(?i)gomoku|gobang|五子|五目`)
)

// namedRule returns the rule that an RU value names, if it names one.
func namedRule(text string) (rules.Rule, bool) {
	for _, known := range sgfRules {
		if known.pattern.MatchString(text) {
			return known.rule, true
		}
	}
	return 0, false
}

// newGame returns the empty board that the header describes.
func (h *header) newGame(rule rules.Rule) (*rules.Game, error) {
	// Gomoku is game 4, but editors for Go write 1, and ZJRenju writes 5.
	if !slices.Contains([]string{"", "1", "4", "5"}, h.text("GM")) {
		return nil, h.props["GM"].fault(errors.New("this is a record of another game; gomoku is GM[4]"))
	}
	if named, ok := namedRule(h.text("RU")); ok {
		rule = named
	}
	if otherRule.MatchString(h.text("RU")) {
		return nil, h.props["RU"].fault(errors.New("the rule is not freestyle, standard or renju"))
	}
	size := "15"
	if h.text("GM") == "1" {
		size = "19"
	}
	cols, rows, isPair := strings.Cut(cmp.Or(h.text("SZ"), size), ":")
	game, err := rules.NewGame(rule, number(cols))
	if err != nil || isPair && rows != cols {
		return nil, h.props["SZ"].fault(fmt.Errorf("want a square board of %d to %d", rules.MinSize, rules.MaxSize))
	}
	return game, nil
}

// looksLikeGo reports whether the header is that of a game of Go, with nothing that speaks of gomoku.
func (h *header) looksLikeGo(size int) bool {
	_, named := namedRule(h.text("RU"))
	saysGo := h.text("GM") == "1" || h.text("GM") == "" && h.komi
	return saysGo && (size == 9 || size == 13 || size == 19) && !named && !anyGomoku.MatchString(h.text("RU"))
}

// record returns the record of a game that has been played out. What its fields cannot hold to the
// letter stays among the notes.
func (h *header) record(game *rules.Game, root *Node) Record {
	game.End(parseResult(h.text("RE")))
	rec := Record{Game: game, Black: h.text("PB"), White: h.text("PW"), Notes: root}
	if version, ok := strings.CutPrefix(h.text("AP"), application+":"); ok {
		rec.Version = number(version)
	}
	rec.Date, _ = time.Parse(time.DateOnly, h.text("DT")) // a date in another form is kept as text
	for _, own := range [][2]string{{"RU", game.Rule().String()}, {"DT", formatDate(rec.Date)}, {"RE", formatResult(game.Result())}} {
		if text := h.text(own[0]); text != "" && text != own[1] {
			root.props = append(root.props, h.props[own[0]].Property)
		}
	}
	return rec
}

// number converts digits, and gives 0 for anything else.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

var sgfSides = map[string]rules.Stone{"B": rules.Black, "W": rules.White}

// parseResult reads a result as SGF or a score sheet writes it. Other text is no result.
func parseResult(text string) rules.Result {
	text = strings.ToUpper(strings.ReplaceAll(text, " ", ""))
	side, how, _ := strings.Cut(text, "+")
	winner := sgfSides[side]
	switch {
	case slices.Contains([]string{"0", "DRAW", "1/2-1/2", "1⁄2-1⁄2", "0.5-0.5"}, text):
		return rules.Result{By: rules.Decision}
	case text == "1-0" || text == "1:0":
		return rules.Result{Winner: rules.Black, By: rules.Decision}
	case text == "0-1" || text == "0:1":
		return rules.Result{Winner: rules.White, By: rules.Decision}
	case winner == rules.None:
		return rules.Result{}
	}
	for by, letter := range resultLetters {
		if strings.HasPrefix(how, letter) && by != rules.Fouled {
			return rules.Result{Winner: winner, By: by}
		}
	}
	return rules.Result{Winner: winner, By: rules.Decision}
}

var resultLetters = map[rules.Ending]string{rules.Resignation: "R", rules.Time: "T", rules.Forfeit: "F", rules.Fouled: "F"}

func formatResult(r rules.Result) string {
	switch {
	case !r.Over():
		return ""
	case r.Winner == rules.None:
		return "0"
	}
	return sideLetter(r.Winner) + "+" + resultLetters[r.By]
}

func sideLetter(side rules.Stone) string { return strings.ToUpper(side.String()[:1]) }

func formatDate(day time.Time) string {
	if day.IsZero() {
		return ""
	}
	return day.Format(time.DateOnly)
}
