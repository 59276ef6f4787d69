package lang

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/houserule/houserule/stdlib/value"
)

// A Verb is the word that starts a command.
type Verb struct {
	Name    string
	Takes   Syntax
	Example string // for errors, where it takes formulas or steps
	Yields  bool   // to a ruleset's own use of the word, which other verbs hide
	HasAim  bool   // so `against` starts a clause
}

// A Syntax is what follows a verb, and says which fields of the Command are filled in.
type Syntax uint8

// The syntaxes.
const (
	TakesNothing     Syntax = iota
	TakesName               // Subject, which may be absent or several words
	TakesPath               // Path, which may be absent
	TakesRuleset            // Path, which may also be absent or a ruleset's name
	TakesCount              // Count, which may be absent
	TakesSeed               // Seed
	TakesFaces              // Faces, or a Subject of ask or off
	TakesFormula            // Exprs and Settings
	TakesSteps              // Steps and Settings
	TakesQuestion           // any from Exprs to Reaching
	TakesSettings           // Settings, among which a new name is one Phrase
	TakesAssignments        // Sets
	TakesRemoval            // Sets, with one statement
	TakesExpectation        // Exprs, and any Question
)

// A commandParser is a builder for what is typed at the prompt.
type commandParser struct {
	*builder
	verbs []Verb
	words Vocabulary
}

// ParseCommand parses one command, as cut out by SplitCommands. Without a verb,
// steps go to the verb `do` and a formula to `roll`.
func ParseCommand(span Span, verbs []Verb, words Vocabulary) (*Command, error) {
	if err := span.checkCharacters(); err != nil {
		return nil, err
	}
	tokens := scanLines(span)
	if len(tokens) == 0 {
		return nil, span.Errorf("There is no command here.").Try("Type help for a list.")
	}
	if err := tooLong(tokens); err != nil {
		return nil, err
	}
	p := commandParser{&builder{work: new(int)}, verbs, words}
	command := p.command(span, joinActions(joinNames(p.withoutRulesets(tokens), words), words))
	if p.err != nil {
		return nil, p.err
	}
	return command, nil
}

// verb returns the zero Verb for any other word.
func (p commandParser) verb(word string) Verb {
	at := slices.IndexFunc(p.verbs, func(verb Verb) bool { return verb.Name == word })
	if at >= 0 && (!p.verbs[at].Yields || !p.words.Declares(word)) {
		return p.verbs[at]
	}
	return Verb{}
}

func (p commandParser) command(span Span, tokens []token) *Command {
	c := &Command{Span: span, Rest: span}
	first, rest := tokens[0], tokens[1:]
	verb := p.verb(first.text)
	switch {
	case verb.Name != "" && (len(rest) == 0 || !continuesName(verb, rest[0])):
		c.Rest = Span{span.Source, first.span.End, span.End}.trimmed()
		tokens = rest
		unglue(rest)
	case startsSteps(tokens, p.words):
		verb = p.verb("do")
	case slices.ContainsFunc(tokens, func(t token) bool { return t.assigns() && t.text != "=" }):
		p.failf(span, "To change a field, start with `set`.").Try("Write: set %s", span.Text())
		return c
	default:
		verb = p.verb("roll")
	}
	c.Verb = verb.Name
	if verb.Takes < TakesFormula {
		p.phrase(c, verb.Takes)
		return c
	}
	p.usage = verb.Example
	p.fail(commaInNumber(tokens))
	switch {
	case len(tokens) == 0:
		p.failf(first.span, "Something is missing after `%s`.", c.Verb).Try("For example: %s", p.usage)
	case verb.Takes == TakesAssignments:
		c.Sets = p.assignments(first, tokens)
	case verb.Takes == TakesRemoval:
		p.tokens = slices.Concat([]token{first}, tokens)
		c.Sets = []*Statement{p.statement(Dismiss)}
	case verb.Takes == TakesSettings:
		c.Settings = p.settings(first, markNewName(tokens, p.words))
	case verb.Takes == TakesExpectation:
		p.expectation(c, tokens)
	case verb.HasAim:
		p.question(c, verb.Takes, markAgainst(tokens, p.words))
	default:
		p.question(c, verb.Takes, tokens)
	}
	return c
}

// continuesName reports whether a verb is really the start of a formula, as in roll(mishaps).text or log + 1.
func continuesName(verb Verb, next token) bool {
	if verb.Takes < TakesCount {
		return false // what follows may be a path, or any topic
	}
	isCall := next.kind == tCall && verb.Takes == TakesFormula
	return isCall || next.kind == tIndex || next.kind == tInfix || next.text == "." && next.touches
}

// phrase reads a command that has no formulas. All after its verb is one token, as a path may have any sign in it.
func (p commandParser) phrase(c *Command, takes Syntax) {
	if text := c.Rest.Text(); text != "" {
		p.tokens = []token{{kind: tPhrase, text: value.Fold(text), span: c.Rest}}
	}
	if takes == TakesFaces {
		p.faces(c)
		return
	}
	node, _ := match[phraseNode](p.builder)
	words := p.name(node.Text)
	var err error
	switch takes {
	case TakesName:
		c.Subject = words
	case TakesPath, TakesRuleset:
		c.Path = words.Span.Unquoted()
	case TakesCount:
		c.Count, err = strconv.Atoi(words.Key)
		if words.Key != "" && (err != nil || c.Count < 1) {
			p.failf(words.Span, "`%s` takes how many entries to show, which cannot be %s.", c.Verb, words).
				Try("Write `%s` for the whole story, or `%[1]s 20` for the last 20.", c.Verb)
		}
	case TakesSeed:
		c.Seed, err = strconv.ParseUint(words.Key, 10, 64)
		if err != nil {
			p.failf(c.Span, "A seed is a whole number, 0 or more.").Try("For example: %s 7", c.Verb)
		}
	default:
		if words.Key != "" {
			p.failf(words.Span, "`%s` takes nothing more.", c.Verb).Try("Type just: %s", c.Verb)
		}
	}
}

func (p commandParser) faces(c *Command) {
	node, _ := match[facesNode](p.builder)
	c.Subject = p.name(node.Mode)
	if node.Faces.Type == 0 {
		return
	}
	var bad string
	c.Faces, bad = ParseFaces(node.Faces.Value)
	if bad != "" {
		p.failf(c.Rest, "%s is not a face of a die.", bad).
			Try("Give one whole number a die, as in `dice 17 3`, or write `dice ask` or `dice off`. " +
				"To roll, write: roll 2d6")
	}
}

// ParseFaces reads numbers with spaces or commas between, or returns nil and the word that is not one.
func ParseFaces(text string) (faces []int64, bad string) {
	faces = []int64{}
	for word := range strings.FieldsSeq(strings.NewReplacer(",", " ", "–", "-", "−", "-").Replace(text)) {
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

// question also reads bare steps and formulas, so that it can say what only a question may have.
func (p commandParser) question(c *Command, takes Syntax, tokens []token) {
	start := inExpression
	if takes == TakesSteps || takes == TakesQuestion && startsSteps(tokens, p.words) && !asksAfter(tokens, p.words) {
		start = atStep
	}
	p.tokens = markSteps(nil, tokens, start, p.words)
	if len(p.tokens) == 0 {
		p.tokens = tokens // only commas, which the grammar will object to
	}
	node := parse[questionNode](p.builder)
	steps, rivalPlans := node.Steps, node.Plans
	hasAfter := rivalPlans != nil && p.tokens[rivalPlans[0].start-1].text == "after"
	if hasAfter {
		steps = rivalPlans[0]
		rivalPlans = rivalPlans[1:]
	}
	c.Exprs = p.listed(node.Formulas)
	c.Steps = p.steps(steps)
	c.By = p.after("by", node.Formulas)
	if p.ledBy("vs", node.Formulas) != nil {
		others := node.Formulas[len(c.Exprs):]
		c.Rivals = append(slices.Clone(c.Exprs), Each(others, p.expr)...)
		c.Exprs = c.Exprs[:1]
	}
	if len(rivalPlans) > 0 {
		c.Plans = append([][]*Step{c.Steps}, Each(rivalPlans, p.steps)...)
	}
	for _, clause := range node.Clauses {
		if clause.Setting != nil {
			c.Settings = append(c.Settings, p.arg(clause.Setting))
			continue
		}
		switch formulas := Each(clause.Formulas, p.expr); clause.Formulas[0].lead(p.builder).text {
		case "given":
			c.Given = append(c.Given, formulas...)
		case "against":
			c.Against = append(c.Against, formulas...)
		case "reaching":
			c.Reaching = formulas[0]
		}
	}
	compares := c.By != nil || c.Rivals != nil || c.Plans != nil
	switch {
	case takes != TakesQuestion && compares:
		p.failf(c.Span, "Only a question can have `vs` or `by`.").Try("Start it with odds or mean.")
	case takes != TakesQuestion && (c.Given != nil || c.Reaching != nil || hasAfter || len(c.Exprs) > 1):
		p.failf(c.Span, "Only a question can have `after`, `given`, `reaching` or several things to work out.").
			Try("Start it with odds or mean.")
	case c.By != nil && (len(c.Exprs) > 1 || c.Reaching != nil):
		p.failf(c.By.Span, "`by` makes a grid of just two results.").Try("Leave out any others, and any `reaching`.")
	}
}

func (p commandParser) settings(verb token, tokens []token) []*Arg {
	verb.text = string(Default) // so that a slip is explained as it is on that line
	p.tokens = markSteps([]token{verb}, tokens, inArguments, settingsOnly{p.words})
	return Each(parse[settingsNode](p.builder).Settings, p.arg)
}

// assignments reads one statement, or several settings as in set level=5 int=16.
func (p commandParser) assignments(verb token, tokens []token) []*Statement {
	tokens = withOwner(tokens, p.words)
	if len(unbracketed(tokens, tMark, "=", "+=", "-=")) > 1 {
		return Each(p.settings(verb, tokens), p.assignment)
	}
	p.tokens = markAssignment(verb, tokens, p.words)
	return []*Statement{p.statement(Set)}
}

func (p commandParser) assignment(arg *Arg) *Statement {
	if arg.Name.Key == "" {
		p.failf(arg.Span, "`%s` is not a setting.", arg.Span.Text()).
			Try("Write each as name=value, with no spaces in the value.")
	}
	target := cmp.Or(arg.Part, word(arg.Name))
	if arg.Owner.Key != "" {
		target.Form = Member
		target.Span = arg.Owner.Span.To(arg.Name.Span)
		target.Args = []*Expr{word(arg.Owner)}
	}
	return &Statement{Keyword: Set, Span: arg.Span, Target: target, Op: "=", Expr: arg.Value}
}

// expectation parses any question as a command of its own, as far as the last `is`, and then has it stand as one token.
func (p commandParser) expectation(c *Command, tokens []token) {
	if p.verb(tokens[0].text).Takes == TakesQuestion {
		is := lastOf(unbracketed(tokens[:len(tokens)-1], tWord, "is"))
		if is == 0 { // the place of the verb
			p.failf(c.Rest, "This question has no answer to expect.").Try("End it with one, as in: is 95%%")
			return
		}
		c.Question = p.command(spanOf(tokens[:is]), tokens[:is])
		tokens = tokens[is-1:]
		tokens[0] = token{kind: tQuestion, span: c.Question.Span}
		tokens[1].kind = tQuestion
	}
	p.tokens = tokens
	c.Exprs = []*Expr{p.expr(parse[expectationNode](p.builder).Expected)}
}

// The ruleset= setting decides which ruleset the rest of a question is read
// against, so it is found before the question is parsed.

// RulesetSetting returns the names or paths that a command's ruleset= lists,
// or nil if it has none. Their Keys are as written.
func RulesetSetting(command Span) (names []Name) {
	tokens := scanLines(command)
	from, to := findRulesets(tokens)
	if from == to {
		return nil
	}
	for _, part := range splitAtCommas(tokens[from+2 : to]) {
		names = append(names, Name{part.Unquoted(), part})
	}
	return names
}

func findRulesets(tokens []token) (from, to int) {
	for i := 1; i+2 < len(tokens); i++ {
		if !tokens[i].is(tWord, "ruleset") || !tokens[i+1].is(tMark, "=") {
			continue
		}
		to = i + 2
		for depth := 0; to < len(tokens) && (to == i+2 || depth > 0 || tokens[to].touches && tokens[to].text != ","); to++ {
			depth += tokens[to].depthChange()
		}
		return i, to
	}
	return 0, 0
}

// withoutRulesets drops the setting from a question, and a `with` that it leaves bare.
func (p commandParser) withoutRulesets(tokens []token) []token {
	from, to := findRulesets(tokens)
	if takes := p.verb(tokens[0].text).Takes; from == to || takes != TakesQuestion && takes != TakesExpectation {
		return tokens
	}
	endsClause := to == len(tokens) || tokens[to].kind == tKeyword || tokens[to].text == "is"
	if tokens[from-1].is(tKeyword, "with") && endsClause {
		from--
	}
	return append(tokens[:from], tokens[to:]...)
}

// splitAtCommas returns the stretches between commas, leaving out square brackets.
func splitAtCommas(tokens []token) (parts []Span) {
	fresh := true
	for _, t := range tokens {
		switch {
		case t.text == "," || t.text == "[" || t.text == "]":
			fresh = true
		case fresh:
			parts = append(parts, t.span)
			fresh = false
		default:
			parts[len(parts)-1] = lastOf(parts).To(t.span)
		}
	}
	return parts
}
