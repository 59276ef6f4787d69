package lang

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/participle/v2"
)

var update = flag.Bool("update", false, "rewrite the productions in docs/grammar.md")

const ownPath = "github.com/houserule/houserule/lang."

// asTyped shows what is typed in place of the markers that disambiguation adds.
var asTyped = strings.NewReplacer(
	`(<argument> | (<part> formula "=") | (<setting> <name> ("." <name>)? "="))`,
	`((Formula | (<name> ("." <name>)?)) "=")?`,
	`("for" <name> "in" formula)?`, "For?",
	"<verb> ", "", "<count> ", "", " <end>", "", "<group>", `"("`, "<call>", `"("`, "<index>", `"["`,
	"<kind>", "<name>", "Node", "", "formula", "Formula",
	"shared["+ownPath+"stepsNode]", "Steps",
	"shared["+ownPath+"argumentNode]", "Argument",
	"| RemovalNode", `| ("remove" Removal)`,
)

// wrapped breaks a long production between two parts, within as few brackets as it can.
func wrapped(body string) string {
	const width = 90
	if len(body) <= width {
		return body
	}
	best := 0
	least := width
	for at := width / 2; at < width; at++ {
		depth := strings.Count(body[:at], "(") - strings.Count(body[:at], ")")
		if body[at] == ' ' && body[at-1] != '|' && depth <= least {
			best = at
			least = depth
		}
	}
	return body[:best] + "\n" + strings.Repeat(" ", 13) + body[best:]
}

// ebnf validates a production, and prints it with those that it leads to.
func ebnf[Node any](unions ...participle.Option) string {
	return participle.MustBuild[Node](append(unions, participle.Lexer(&feed{}))...).String()
}

// grammarPage lays out participle's EBNF, with each production once.
func grammarPage() string {
	type lineNode any
	type languageNode struct {
		Line lineNode `parser:"@@"`
	}
	language := ebnf[languageNode](participle.Union[lineNode](
		rulesetNode{}, sourceNode{}, extendsNode{}, rulingNode{}, valueNode{}, defaultNode{}, sectionNode{}, worldNode{},
		testNode{}, fieldNode{}, showsNode{}, givesNode{}, ruleNode{}, statementNode{}, removalNode{},
	))
	type operandNode struct { // as operand.parse reads it
		Primary   *primaryNode   `parser:"('+' | '-' | Prefix)* @@"`
		Postfixes []*postfixNode `parser:"@@*"`
	}
	type formulaNode struct { // as formula.Parse reads it
		Operands []*operandNode `parser:"@@ (Infix @@)*"`
	}
	type forNode struct { // as the productions that have it spell it out
		In *formula `parser:"'for' Name 'in' @@"`
	}
	var lines []string
	for _, grammar := range []string{
		language, ebnf[formulaNode](), ebnf[stepsNode](), ebnf[argumentNode](), ebnf[forNode](),
		ebnf[questionNode](),
		ebnf[settingsNode](), ebnf[expectationNode](), ebnf[phraseNode](), ebnf[facesNode](),
	} {
		for line := range strings.SplitSeq(asTyped.Replace(grammar), "\n") {
			name, body, _ := strings.Cut(strings.TrimSuffix(line, " ."), " = ")
			line = fmt.Sprintf("%-11s = %s", name, wrapped(body))
			if name != "Language" && !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

func TestGrammarPageIsCurrent(t *testing.T) {
	const path = "../docs/grammar.md"
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	page := strings.ReplaceAll(string(data), "\r\n", "\n")
	want := regexp.MustCompile("(?m)^Line +=[^`]*").ReplaceAllLiteralString(page, grammarPage())
	switch {
	case *update:
		err = os.WriteFile(path, []byte(want), 0o644)
	case want != page || !strings.Contains(page, grammarPage()):
		t.Errorf("%s is out of date. Run: go test ./lang -run GrammarPage -update", path)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestEverySortOfLineHasAProduction(t *testing.T) {
	for keyword, sort := range lineSorts {
		if !strings.Contains(grammarPage(), `"`+keyword+`"`) {
			t.Errorf("no production has %s", keyword)
		}
		above := map[level]string{inSection: "change c\n", inRule: "action a\nrule r\n"}[sort.level]
		below := map[Keyword]string{Table: "\n| a | b |\n| 1 | 2 |"}[sort.keyword]
		if _, errs := Parse(NewSource("", above+sort.example+below)); sort.example != "" && errs != nil {
			t.Errorf("the example of %s: %v", keyword, errs)
		}
	}
}
