package guide

import (
	"slices"
	"strings"
	"unicode"

	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib/value"
)

// A completer knows the words that come before the one being typed.
type completer struct {
	Guide
	rules *check.Ruleset
	words []string
}

// back returns the nth word from the end, or "".
func (c completer) back(n int) string {
	if n > len(c.words) {
		return ""
	}
	return c.words[len(c.words)-n]
}

// takes is the syntax of the command being typed. Without a verb, that is steps.
func (c completer) takes() lang.Syntax {
	if len(c.words) == 0 || !c.isVerb(c.words[0]) {
		return lang.TakesSteps
	}
	return c.command(c.words[0]).Takes
}

func (c completer) names() []string {
	if len(c.words) == 0 {
		return slices.Concat(c.verbs(), c.stepStarts(), c.readable())
	}
	if name := c.settingBeingGiven(); name != "" {
		return c.choicesFor(name)
	}
	isFirst := len(c.words) == 1
	switch takes := c.takes(); {
	case isFirst && c.command(c.words[0]).Offers != nil:
		return c.command(c.words[0]).Offers(c.Guide)
	case isFirst && takes == lang.TakesFaces:
		return []string{"ask", "off"}
	case isFirst && takes == lang.TakesSettings:
		return each(c.rules.Kinds, func(k *check.Kind) string { return k.Name })
	case takes == lang.TakesSettings && len(c.words) > 2 && c.rules.Kind(c.words[1]) != nil:
		return c.unset(fieldNames(c.rules.Kind(c.words[1]).Fields))
	case takes == lang.TakesAssignments:
		return c.unset(c.settable())
	case takes == lang.TakesFormula || takes == lang.TakesExpectation:
		return c.readable()
	case takes == lang.TakesQuestion || takes == lang.TakesSteps:
		return c.inSteps()
	}
	return nil
}

// inSteps serves plays and questions.
func (c completer) inSteps() []string {
	last := c.back(1)
	asks := c.takes() == lang.TakesQuestion
	action, args := c.step()
	switch {
	case len(c.words) == 1 && asks, last == "(" && len(c.words) == 2 && asks:
		return append(c.stepStarts(), c.readable()...)
	case leadsToStep(last), last == "(" && c.opensGroup():
		return c.stepStarts()
	case c.Game.Character(last) != nil && action == nil:
		return c.actions()
	case last == "until":
		return append(c.readable(), "refused")
	case last == "in":
		return c.tables()
	case isOneOf(last, "given and or not of when otherwise ( [ , = + - * / < >"):
		return c.readable()
	}
	var names []string
	if action != nil {
		names = c.arguments(action, args)
		if len(args) == 0 && len(action.Params) > 0 && action.Params[0].Default == nil {
			return names
		}
	}
	inClauses := slices.Contains(c.words, "with")
	if !inClauses && slices.ContainsFunc(c.words, c.isAction) {
		names = append(names, "then", "times", "until", "for")
	} else if !inClauses && asks {
		names = append(names, "after")
	}
	if asks {
		names = append(append(names, "given", "reaching"), c.unset([]string{"ruleset"})...)
	}
	if asks || c.words[0] == "try" {
		names = append(names, c.unset(append(c.settable(), c.constantsAndParameters()...))...)
		if !inClauses {
			names = append(names, "with")
		}
	}
	return names
}

func (c completer) isAction(word string) bool { return c.rules.Action(word) != nil }

func (c completer) opensGroup() bool {
	return c.back(2) == "" || c.back(2) == "(" || leadsToStep(c.back(2))
}

func leadsToStep(word string) bool { return isOneOf(word, "then after try do") }

func isOneOf(word, list string) bool { return slices.Contains(strings.Fields(list), word) }

// step returns the action whose arguments are being typed, and those so far.
func (c completer) step() (action *check.Action, args []string) {
	for i, word := range c.words {
		switch {
		case isOneOf(word, "then after with given until times for reaching"):
			action = nil
		case action == nil && c.isAction(word) && (i > 0 || !c.isVerb(word)):
			action = c.rules.Action(word)
			args = c.words[i+1:]
		}
	}
	return action, args
}

// arguments offers the first parameter's choices, and later the other parameters by name.
func (c completer) arguments(action *check.Action, args []string) (names []string) {
	for i, p := range action.Params {
		choices := c.choices(p.Type, p.Line.In)
		switch {
		case p.Type.Base == check.YesNo && !slices.Contains(args, value.Fold(p.Name)):
			names = append(names, p.Name)
		case i == 0 && len(args) == 0 && choices != nil && p.Default == nil:
			return choices
		case i == 0 && len(args) == 0:
			names = append(append(names, choices...), p.Name+"=")
		case i > 0 || len(args) > 1 && args[1] == "=":
			names = append(names, c.unset([]string{p.Name})...)
		}
	}
	return names
}

// settingBeingGiven returns the name before a last =, or before a list that is still open.
func (c completer) settingBeingGiven() string {
	n := 1
	if c.back(1) == "[" || c.back(1) == "," {
		for n <= len(c.words) && c.back(n) != "[" && c.back(n) != "]" {
			n++
		}
		if c.back(n) != "[" {
			return ""
		}
		n++
	}
	name := c.back(n + 1)
	if name == "+" || name == "-" {
		name = c.back(n + 2)
	}
	if c.back(n) != "=" || !strings.ContainsFunc(name, unicode.IsLetter) {
		return ""
	}
	return name[strings.LastIndexByte(name, '.')+1:]
}
