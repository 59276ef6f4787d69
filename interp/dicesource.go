package interp

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/interp/internal/budget"
	"github.com/houserule/houserule/interp/internal/machine"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib/dice"
)

// A diceSource supplies the dice of play: first any faces rolled by hand, then
// those that the players are asked for, or else random ones.
type diceSource struct {
	seed   uint64
	random machine.Random
	queue  []int64
	ask    func(question string) (string, error) // nil unless `dice ask` is on

	// Of the roll being made:
	purpose string
	left    int // its dice still to come, not counting rerolls
	asked   []int64
}

func (d *diceSource) reseed(seed uint64) {
	d.seed = seed
	d.random = machine.NewRandom(seed, 0)
}

// offstage returns dice for work that is no part of the story.
func (d *diceSource) offstage() *diceSource { return &diceSource{random: d.random} }

// Announce implements machine.Table.
func (d *diceSource) Announce(spec dice.Spec, purpose string) {
	d.purpose = purpose
	d.left = spec.Count
	if spec.Die.Shape == dice.Digits {
		d.left *= 2
	}
}

var errImpossibleFace = errors.New("impossible face")

// Face implements dice.Source.
func (d *diceSource) Face(die dice.Die) (face int64) {
	d.left--
	switch {
	case len(d.queue) > 0:
		face = d.queue[0]
		d.queue = d.queue[1:]
		if !die.Has(face) {
			d.queue = nil
			err := lang.Errorf("The next face is %d, but the rules roll a %s%s.", face, die, d.reason()).
				Try("Nothing has changed, and the faces are cleared. " +
					"Give them again with `dice`, one number a die, in the order that the rules roll them.")
			budget.Abort(errors.Join(errImpossibleFace, err))
		}
		return face
	case d.ask == nil:
		return d.random.Face(die)
	case len(d.asked) == 0:
		d.asked = d.askFor(die, max(d.left+1, 1))
	}
	face = d.asked[0]
	d.asked = d.asked[1:]
	return face
}

func (d *diceSource) reason() string {
	if d.purpose == "" {
		return ""
	}
	return " for " + d.purpose
}

// askFor asks until it has the faces of some dice. A blank reply has them rolled.
func (d *diceSource) askFor(die dice.Die, count int) []int64 {
	question := dice.Spec{Count: count, Die: die}.String() + d.reason() + "?"
	for slip := ""; ; {
		reply, err := d.ask(slip + question)
		if err != nil {
			budget.Abort(err)
		}
		faces, bad := lang.ParseFaces(reply)
		for _, face := range faces {
			if !die.Has(face) {
				bad = strconv.FormatInt(face, 10)
			}
		}
		switch {
		case strings.TrimSpace(reply) == "":
			return dice.Spec{Count: count, Die: die}.Roll(d.random, nil)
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

func (s *Session) useDice(_ context.Context, cmd *lang.Command, a *answer.Answer) error {
	d := &s.dice
	switch mode := cmd.Subject.Key; {
	case mode == "off":
		d.queue = nil
		d.ask = nil
	case mode == "ask" && s.options.Ask == nil:
		return cmd.Rest.Errorf("There is nobody to ask, as this is not the prompt.").
			Try("Give the faces beforehand, as in: dice 17 3")
	case mode == "ask":
		d.queue = nil
		d.ask = s.options.Ask
	case cmd.Faces != nil:
		d.queue = cmd.Faces
	}
	switch {
	case len(d.queue) > 0:
		a.Notes = []string{"The next dice will show " + strings.Trim(fmt.Sprint(d.queue), "[]") + "."}
	case d.ask != nil:
		a.Notes = []string{"You will be asked for each roll. Enter alone rolls it for you, and Ctrl-C cancels. " +
			"Between commands, `dice off` stops the asking."}
	default:
		a.Notes = []string{"Dice are rolled for you."}
	}
	return nil
}

func (s *Session) seed(_ context.Context, cmd *lang.Command, a *answer.Answer) error {
	s.dice.reseed(cmd.Seed)
	a.Notes = []string{fmt.Sprintf("The dice now follow seed %d.", cmd.Seed)}
	return nil
}
