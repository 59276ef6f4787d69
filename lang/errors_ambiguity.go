package lang

// This file finds what parses, but not as it was meant: spacing that suggests one
// reading where the grammar takes another. Each error names both.

import (
	"slices"
	"strings"
)

// ambiguity checks the tokens of one line.
func ambiguity(tokens []token) *Error {
	tokens = written(tokens)
	for i, t := range tokens {
		var err *Error
		switch {
		case t.kind == tNumber:
			err = dottedThousands(t)
		case t.kind == tDice:
			err = digitDice(t)
		case i == 0 || i+1 == len(tokens):
		case t.is(tInfix, "/"):
			err = fractionOfDice(tokens[i-1], t, tokens[i+1])
		case t.kind == tSign && tokens[0].is(tWord, "set"):
			err = reversedSign(tokens[i-1], t, tokens[i+1])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// reversedSign finds set hp =- 3.
func reversedSign(equals, sign, amount token) *Error {
	if !equals.is(tMark, "=") || !sign.touches || equals.touches && amount.touches {
		return nil
	}
	return equals.span.To(sign.span).Errorf("`=%s` could be %[1]s= with its signs swapped.", sign.text).
		Try("To change the field by this much, write %s=. To give it this value, put a space after the =.", sign.text)
}

// fractionOfDice finds 1/2d6.
func fractionOfDice(top, slash, roll token) *Error {
	n := digits(roll.text)
	if roll.kind != tDice || top.kind == tDice || !slash.touches || !roll.touches || n == 0 || roll.text[:n] == "1" {
		return nil
	}
	number := top.span.Text()
	count, die := roll.text[:n], roll.text[n:]
	hint := "For a number of dice, write (floor(" + number + " / " + count + "))" + die + "."
	if top.kind == tNumber {
		hint = "For a part of one die, write ceil(" + die + " * " + number + " / " + count + "); half a d6 is a d3."
	}
	whole := top.span.To(roll.span)
	return whole.Errorf("This could be %s/%s of a %s, or a division by %s.", number, count, die, roll.text).
		Try("%s To divide, write %s / (%s).", hint, number, roll.text)
}

// digitDice finds d666, which games roll as three d6.
func digitDice(roll token) *Error {
	_, sides, _ := strings.Cut(roll.text, "d")
	if !slices.Contains([]string{"44", "88", "444", "666", "888", "6666"}, sides) {
		return nil
	}
	var places []string
	for zeros := len(sides) - 1; zeros > 0; zeros-- {
		places = append(places, "1"+strings.Repeat("0", zeros)+" * d"+sides[:1])
	}
	return roll.span.Errorf("d%s could be one die, or a d%s for each digit.", sides, sides[:1]).
		Try("For the digits, write %s + d%s. For %s sides, write d(%[3]s).", strings.Join(places, " + "), sides[:1], sides)
}

// dottedThousands finds 1.500, as no one writes a half that way.
func dottedThousands(number token) *Error {
	whole, part, _ := strings.Cut(number.text, ".")
	if !isLeadingGroup(whole) || len(part) != 3 || digits(part) != 3 || part[2] != '0' {
		return nil
	}
	return number.span.Errorf("%s could be in thousands, or a decimal.", number.text).
		Try("Write %s%s, or %s.", whole, part, strings.TrimSuffix(strings.TrimRight(number.text, "0"), "."))
}

func isLeadingGroup(text string) bool {
	return isDigits(text) && len(text) <= 3 && text[0] != '0'
}

// A commaList is what lies between a pair of brackets, or outside all.
type commaList struct {
	isBracketed, isExtreme  bool // the latter for min and max, which take any number
	commas, closedUp        int  // the latter between two numbers
	hasSpaced, hasThousands bool
	suspect                 []token // two numbers with only a comma between
}

// commaInNumber finds min(gold, 1,500). A list with no spaces at all, such as [1,500], stands.
func commaInNumber(tokens []token) *Error {
	lists := make([]commaList, 1, 4)
	for i, t := range tokens {
		list := &lists[len(lists)-1]
		switch {
		case t.opens():
			isExtreme := t.kind == tCall && i > 0 && (tokens[i-1].text == "min" || tokens[i-1].text == "max")
			lists = append(lists, commaList{isBracketed: true, isExtreme: isExtreme})
		case t.closes() && len(lists) > 1:
			lists = lists[:len(lists)-1]
			if err := list.check(); err != nil {
				return err
			}
		case t.is(tMark, ",") && i > 0 && i+1 < len(tokens):
			list.add(tokens[i-1], t, tokens[i+1])
		}
	}
	return lists[0].check()
}

func (l *commaList) add(left, comma, right token) {
	l.commas++
	l.hasSpaced = l.hasSpaced || !right.touches
	followsWhole := left.kind == tNumber && isDigits(left.text)
	if !followsWhole || right.kind != tNumber || !comma.touches || !right.touches {
		return
	}
	l.closedUp++
	isThousands := isLeadingGroup(left.text) && digits(right.text) == 3
	l.hasThousands = l.hasThousands || isThousands
	if isThousands && right.text[0] == '0' {
		l.hasSpaced = true // no element starts with 0
	}
	if l.suspect == nil && (isThousands || l.isExtreme || !l.isBracketed) {
		l.suspect = []token{left, right}
	}
}

func (l *commaList) check() *Error {
	if l.suspect == nil || l.isBracketed && !l.hasSpaced && (!l.isExtreme || l.commas == 1) {
		return nil
	}
	left, right := l.suspect[0], l.suspect[1]
	one := left.text + "." + right.text
	if digits(right.text) == 3 {
		one = left.text + right.text
	}
	if l.closedUp > 1 && l.closedUp == l.commas && !l.isBracketed && !l.hasThousands { // as in level=1,3,5
		return nil
	}
	whole := left.span.To(right.span)
	return whole.Errorf("%s could be one number or two.", whole.Text()).
		Try("Write numbers without commas, as in %s. For two, put a space after the comma.", one)
}

// repeatsRoll reports whether a # is the one of 6#4d6, and not the start of a comment.
func repeatsRoll(last token, touches bool, after string) bool {
	return last.kind == tNumber && diceLength(after) > 0 ||
		touches && (digits(after) > 0 || last.kind == tNumber && diceLength(strings.TrimSpace(after)) > 0)
}
