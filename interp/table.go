package interp

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/interp/internal/budget"
	"github.com/houserule/houserule/interp/internal/machine"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib/dice"
	"github.com/houserule/houserule/stdlib/value"
)

// A table supplies the dice of play: first any faces rolled by hand, then
// those that the players are asked for, or else random ones.
type table struct {
	seed   uint64
	random machine.Random
	queue  []int64
	ask    func(question string) (string, error) // nil unless `dice ask` is on

	// Of the roll being made:
	purpose string
	left    int // its dice still to come, not counting rerolls
	asked   []int64
}

func (t *table) reseed(seed uint64) {
	t.seed = seed
	t.random = machine.NewRandom(seed, 0)
}

// offstage returns dice for work that is no part of the story.
func (t *table) offstage() *table { return &table{random: t.random} }

// Announce implements machine.Table.
func (t *table) Announce(spec dice.Spec, purpose string) {
	t.purpose = purpose
	t.left = spec.Count
	if spec.Die.Shape == dice.Digits {
		t.left *= 2
	}
}

var errImpossibleFace = errors.New("impossible face")

// Face implements dice.Source.
func (t *table) Face(die dice.Die) (face int64) {
	t.left--
	switch {
	case len(t.queue) > 0:
		face = t.queue[0]
		t.queue = t.queue[1:]
		if !die.Has(face) {
			t.queue = nil
			budget.Abort(errors.Join(errImpossibleFace, lang.Errorf("The next face is %d, but the rules roll a %s%s.", face, die, t.reason()).
				Try("Nothing has changed, and the faces are cleared. Give them again with `dice`, one number a die, in the order that the rules roll them.")))
		}
		return face
	case t.ask == nil:
		return t.random.Face(die)
	case len(t.asked) == 0:
		t.asked = t.askFor(die, max(t.left+1, 1))
	}
	face = t.asked[0]
	t.asked = t.asked[1:]
	return face
}

func (t *table) reason() string {
	if t.purpose == "" {
		return ""
	}
	return " for " + t.purpose
}

// askFor asks until it has the faces of some dice. A blank reply has them rolled.
func (t *table) askFor(die dice.Die, count int) []int64 {
	question := dice.Spec{Count: count, Die: die}.String() + t.reason() + "?"
	for slip := ""; ; {
		reply, err := t.ask(slip + question)
		if err != nil {
			budget.Abort(err)
		}
		faces, bad := parseFaces(reply)
		for _, face := range faces {
			if !die.Has(face) {
				bad = strconv.FormatInt(face, 10)
			}
		}
		switch {
		case strings.TrimSpace(reply) == "":
			return dice.Spec{Count: count, Die: die}.Roll(t.random, nil)
		case bad != "":
			slip = fmt.Sprintf("A %s shows %d to %d, not %s. ", die, die.Low(), die.High(), bad)
			if faces == nil {
				slip += "Ctrl-C cancels. "
			}
		case len(faces) != count:
			slip = fmt.Sprintf("Give one number for each die: %d in all. ", count)
		default:
			return faces
		}
	}
}

// parseFaces reads numbers with spaces or commas between, or returns the word that is not one.
func parseFaces(text string) (faces []int64, bad string) {
	for _, word := range strings.Fields(strings.NewReplacer(",", " ", "–", "-", "−", "-").Replace(text)) {
		face, err := strconv.ParseInt(word, 10, 64)
		if err != nil {
			return nil, word
		}
		if word == "00" { // percentile dice
			face = 100
		}
		faces = append(faces, face)
	}
	return faces, ""
}

func (s *Session) useDice(cmd *lang.Command, a *answer.Answer) error {
	t := &s.table
	switch word := value.Fold(cmd.Rest.Text()); {
	case word == "off":
		t.queue = nil
		t.ask = nil
	case word == "ask" && s.options.Ask == nil:
		return cmd.Rest.Errorf("There is nobody to ask, as this is not the prompt.").Try("Give the faces beforehand, as in: dice 17 3")
	case word == "ask":
		t.queue = nil
		t.ask = s.options.Ask
	case word != "":
		faces, bad := parseFaces(word)
		if bad != "" {
			return cmd.Rest.Errorf("%s is not a face of a die.", bad).Try("Give one whole number a die, as in `dice 17 3`, or write `dice ask` or `dice off`. To roll, write: roll 2d6")
		}
		t.queue = faces
	}
	switch {
	case len(t.queue) > 0:
		a.Notes = []string{"The next dice will show " + strings.Trim(fmt.Sprint(t.queue), "[]") + "."}
	case t.ask != nil:
		a.Notes = []string{"You will be asked for each roll. Enter alone rolls it for you, and Ctrl-C cancels. Between commands, `dice off` stops the asking."}
	default:
		a.Notes = []string{"Dice are rolled for you."}
	}
	return nil
}

func (s *Session) seed(cmd *lang.Command, a *answer.Answer) error {
	seed, err := strconv.ParseUint(cmd.Rest.Text(), 10, 64)
	if err != nil {
		return cmd.Span.Errorf("A seed is a whole number, 0 or more.").Try("For example: seed 7")
	}
	s.table.reseed(seed)
	a.Notes = []string{fmt.Sprintf("The dice now follow seed %d.", seed)}
	return nil
}
