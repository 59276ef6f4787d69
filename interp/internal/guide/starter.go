package guide

import (
	"fmt"
	"slices"
	"strings"

	"github.com/houserule/houserule/interp/internal/check"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/stdlib/value"
)

// Starter is what init writes, given the name.
const Starter = `# A line that starts with # is a comment. One right above a line is its help text,
# which players see in the handout. Change anything here, and then try:
#   houserule check %[1]s.rules
#   houserule %[1]s.rules odds attempt skill=3

# Roll a d20 and add skill. A failure costs stamina.
ruleset %[1]s "My own rules"

# The score that an attempt needs.
value target = 12

# What else goes wrong on a natural 1.
table mishaps
  | d6  | effect                               |
  | 1-3 | Something is dropped.                |
  | 4-5 | Everyone nearby hears it.            |
  | 6   | Putting it right takes {1d4+1} days. |

# Anyone who makes an attempt.
kind hero
  # Added to the roll.
  has skill = 1 in 0..10
  # Lost by failing. At 0 the hero must stop.
  has stamina = 5 in 0..

# Try something risky.
action attempt by hero
  # Taken off the roll.
  takes difficulty = 0 in 0..10
  gives works

  # It takes stamina to try.
  rule tired when stamina == 0
    refuse "{name} is too tired."
  # High is good.
  rule natural = d20
  # The attempt must reach the target.
  rule works = natural + skill - difficulty >= target
  # Failure has a price.
  rule fail when not works
    set stamina -= 1
    say roll(mishaps).effect when natural == 1

# Run the tests with: houserule test %[1]s.rules
test "a new hero succeeds half of the time"
  expect odds works after attempt is 50%%

test "a failure costs stamina"
  new hero Robin
  dice 10
  attempt
  expect not works and stamina == 4
`

// VariantStarter writes a variant that changes nothing yet, with changes that
// fit its parent ready in comments.
func VariantStarter(name, parentName string, rules *check.Ruleset) string {
	var text strings.Builder
	fmt.Fprintf(&text, `# A variant says only what differs. To see all that it starts from, and to check it:
#   houserule flatten %[2]s
#   houserule check %[1]s.rules

ruleset %[1]s "My variant of %[2]s"
extends %[2]s

# Lines that start with # are comments. To use an example, delete one # from each of its lines.

`, name, parentName)
	for _, example := range [][]string{valueExample(rules), ruleExample(rules), cellExample(rules), newRuleExample(rules)} {
		if example != nil {
			text.WriteString("## " + strings.Join(example, "\n# ") + "\n\n")
		}
	}
	fmt.Fprintf(&text, "# Run the tests with: houserule test %s.rules\n%s", name, starterTest(rules))
	return text.String()
}

// Each example is a title and then lines of the language, or nil if the parent has no use for it.

func valueExample(rules *check.Ruleset) []string {
	for _, v := range rules.Values {
		if n, ok := value.Whole(v.Decl.Expr.Value); ok && v.Kind == nil && v.Decl.Params == nil {
			return []string{fmt.Sprintf("Change a number. This one is now %d.", n), fmt.Sprintf("replace value %s = %d", v.Name, n+1)}
		}
	}
	return nil
}

// ruleExample adds to a chance if there is one, and else to a number that an action gives.
func ruleExample(rules *check.Ruleset) []string {
	for _, a := range rules.Actions {
		var chosen *check.Local
		amount := "1"
		for _, rule := range slices.Backward(a.Results[len(a.Params):]) {
			isGiven := rule.Type.Base == check.Number && slices.Contains(a.Gives, rule)
			if rule.Line.Expr == nil || !isGiven && rule.Type.Base != check.Percent {
				continue
			}
			chosen = rule
			if !isGiven {
				amount = "10%"
				break
			}
		}
		if chosen != nil {
			return []string{"Change a rule. `original` is what it said before.", "change " + a.Name, fmt.Sprintf("  replace rule %s = original + %s", chosen.Name, amount)}
		}
	}
	return nil
}

func cellExample(rules *check.Ruleset) []string {
	for _, t := range rules.Tables {
		if len(t.Rows) == 0 || len(t.Bands) > 0 {
			continue
		}
		for i, cell := range t.Rows[0].Cells {
			if n, ok := value.Whole(cell); ok {
				rows := lang.AlignRows([][]string{{t.Columns[0].Name, t.Columns[i].Name}, {t.Rows[0].Name, fmt.Sprint(n + 1)}})
				return []string{"Change a cell of a table. A new name would add a row.", "change " + t.Name, lang.Indent + rows[0], lang.Indent + rows[1]}
			}
		}
	}
	return nil
}

func newRuleExample(rules *check.Ruleset) []string {
	const rule = "ill_omen"
	if len(rules.Actions) == 0 || rules.Actions[0].Result(rule) != nil {
		return nil
	}
	return []string{"Add a rule. It comes after the others.", "change " + rules.Actions[0].Name, "  rule " + rule + " when d20 == 1", `    say "Somewhere, a bell tolls."`}
}

// starterTest shows how a test is written, with one that holds whichever examples are used.
func starterTest(rules *check.Ruleset) string {
	for _, k := range rules.Kinds {
		if slices.ContainsFunc(k.Fields, func(f *check.Field) bool { return f.Default == nil }) {
			continue
		}
		for i, line := range k.Decl.Lines {
			if n, ok := value.Whole(line.Expr.Value); ok && k.Fields[i].Type.Base == check.Number {
				return fmt.Sprintf("test \"a new %s starts with %s %d\"\n  new %[1]s Robin\n  expect %[2]s == %[3]d\n", k.Name, line.Name, n)
			}
		}
	}
	return "test \"half of a d6 is 4 or more\"\n  expect odds d6 >= 4 is 50%\n"
}
