package lang

import (
	"slices"
	"strings"
)

// hints say what to write in place of something. A key lists all the spellings that share a hint.
type hints map[string]string

func (h hints) of(written string) string {
	for spellings, hint := range h {
		if slices.Contains(strings.Fields(spellings), written) {
			return hint
		}
	}
	return ""
}

const choiceHint = "A choice is written: A when CONDITION otherwise B"

// strayHints are for marks from other languages and dice tools.
var strayHints = hints{
	"&& &":  "Write `and`.",
	"||":    "Write `or`.",
	"|":     "Write `or`. Bars belong in the rows of a table.",
	"!":     "Write `not`, or put ! straight after dice to explode them, as in d6!.",
	"? ->":  choiceHint,
	":":     "Lines need no colon. Give a value with =, and write a choice as: A when CONDITION otherwise B",
	"%":     "For a remainder write mod(a, b). A percentage has no space before its sign, as in 50%.",
	"//":    "To divide and round down write floor(a / b). A comment starts with #.",
	"/*":    "A comment starts with # and runs to the end of its line.",
	"**":    "Write ^ for a power.",
	"<> ~=": `Write != for "is not".`,
	"=>":    `Write >= for "at least".`,
	"=<":    `Write <= for "at most".`,
	":=":    "Write =.",
	"*=":    "Write it in full, as in: set hp = hp * 2",
	"/=":    "Write it in full, as in: set hp = floor(hp / 2)",
	"'":     `Text goes between double quotes, as in "this".`,
	"{ }":   "Braces go only inside text and table cells. Use ( ) to group, and [ ] for a list.",
	";":     "Put each statement on a line of its own.",
	"@ $":   "Names need no sign in front.",
	"…":     "A range has two plain dots, as in 1..6.",
	`\`:     "A line goes on by itself after a comma, an operator or an open bracket.",
	"`":     "Delete the backticks: they come from a chat message or a web page.",
	"#": "To roll several times, write rolls(6, 4d6kh3), and sort( ) round that to see each. " +
		"A comment has a space after its #.",
}

// wordHints are for words that turn up where an operator should be.
var wordHints = hints{
	"if then":      choiceHint,
	"else":         "Write `otherwise`.",
	"elif":         "Write: otherwise B when CONDITION",
	"unless":       "Write `when not`.",
	"is equals":    "Write == to compare.",
	"mod":          "For a remainder write mod(a, b).",
	"div":          "To divide and round down write floor(a / b).",
	"x":            "Write * to multiply.",
	"times":        "Write * to multiply, or rolls(3, d6) to roll several times.",
	"plus":         "Write +.",
	"minus":        "Write -.",
	"to":           "A range is written with two dots, as in 1..6.",
	"per":          "Write * to multiply, or rolls(level, d6) to roll once for each level.",
	"keep":         "To keep the highest three dice write 4d6kh3.",
	"drop":         "To drop the lowest die write 4d6dl1.",
	"advantage":    "Advantage is 2d20kh1.",
	"disadvantage": "Disadvantage is 2d20kl1.",
	"percent":      "Write the sign, as in 50%.",
	"while":        "A loop is written: STEP until CONDITION",
}

// lineHints says what to write for lines that start as they would in other languages.
var lineHints = hints{
	"if":              "Write `rule NAME when CONDITION`, with what happens on the lines below.",
	"when":            "Put `when` at the end of the line above.",
	"else":            "Write `otherwise`.",
	"return":          "Name results with `gives`, or end early with `stop`.",
	"print":           "Write `say`.",
	"let":             "Write `rule` in an action, or `value` outside one.",
	"var":             "Write `has` in a kind, or `rule` in an action.",
	"const":           "Write `value`.",
	"function def":    "Write `value NAME(a, b) = …`.",
	"output":          "Ask for odds at the prompt, or in a test: expect odds … is …",
	"import include":  "Write `extends`.",
	"class character": "Write `kind`.",
	"end":             "Sections need no end: each runs to the next.",
	"expect":          `Put a line such as test "a title" above it.`,
	"and":             "To go on, end the line above with `and` instead.",
	"or":              "To go on, end the line above with `or` instead.",
	"+":               "To go on, end the line above with + instead.",
	"-":               "To go on, end the line above with - instead. A comment starts with #.",
	"|":               "Put a line such as `table spells` right above the rows.",
	"// /*":           "A comment starts with #.",
	"replace":         "Say what sort of thing it is, as in: replace value cost = 2",
	"remove":          "Say what sort of thing it is, as in: remove rule limit",
}

// DiceHint says what to write for a word that looks like another tool's dice, or is "".
func DiceHint(word string) string {
	if len(word) < 2 || word[0] != 'd' || !isDigit(word[1]) {
		return ""
	}
	switch rest := word[1+digits(word[1:]):]; {
	case strings.HasPrefix(rest, "x"):
		return "To multiply write *, as in 2d6 * 10."
	case strings.HasPrefix(rest, "a") || strings.HasPrefix(rest, "dis"):
		return "Advantage is 2d20kh1, and disadvantage is 2d20kl1."
	case strings.HasPrefix(rest, "cs") || strings.HasPrefix(rest, "t"):
		return "To count successes write count(6d6, it >= 5)."
	}
	return "The suffixes are kh3 and kl1 to keep, dh1 and dl1 to drop, r1 to reroll once, and !, !! or x to explode."
}
