package lang

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Verbs are the words that start commands. They hide actions of the same name.
var Verbs = []string{
	"odds", "mean", "try", "do", "roll", "new", "as", "show", "set", "dice", "seed", "why", "undo", "redo", "log",
	"save", "open", "load", "reload", "rules", "rulings", "help", "expect", "quit",
}

var commandUsage = map[string]string{
	"odds":   "odds damage after cast fireball with level=5",
	"mean":   "mean damage after cast fireball with level=5",
	"try":    "try cast fireball level=5",
	"do":     "cast fireball 2 times then sleep",
	"roll":   "roll 3d6 + 2",
	"new":    "new caster Mira level=3",
	"set":    "set level = 4, or: set Mira.level = 4",
	"expect": "expect points == 18, or: expect odds works after cast web is 85%",
}

// SplitCommands cuts a line at each ; and drops any comment.
func SplitCommands(line Span) (commands []Span) {
	text, start := line.Text(), 0
	cut := func(end int) {
		if part := (Span{line.Source, line.Start + start, line.Start + end}).trimmed(); part.Start < part.End {
			commands = append(commands, part)
		}
		start = end + 1
	}
	for at, afterBlank := 0, true; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		switch {
		case plain(r) == '"':
			size, _ = textLength(text[at:], 0)
		case r == ';':
			cut(at)
		case r == '#' && afterBlank:
			size = strings.IndexByte(text[at:], '\n')
			if size < 0 {
				cut(at)
				return commands
			}
		}
		at = at + size
		afterBlank = IsBlank(r)
	}
	cut(len(text))
	return commands
}

func (s Span) trimmed() Span {
	text := strings.TrimLeftFunc(s.Text(), IsBlank)
	s.Start = s.End - len(text)
	s.End = s.Start + len(strings.TrimRightFunc(text, IsBlank))
	return s
}

// Unquoted returns the span's text, without any quotes round it.
func (s Span) Unquoted() string {
	first, _ := utf8.DecodeRuneInString(s.Text())
	last, _ := utf8.DecodeLastRuneInString(s.Text())
	if quote := plain(first); (quote == '"' || quote == '\'') && plain(last) == quote && utf8.RuneCountInString(s.Text()) > 1 {
		return inside(s).Text()
	}
	return s.Text()
}

// scanLines scans a span that may run over several lines.
func scanLines(span Span) (tokens []token) {
	at := span.Start
	for line := range strings.Lines(span.Text()) {
		tokens, _ = scan(tokens, Span{span.Source, at, at + len(strings.TrimSuffix(line, "\n"))})
		at += len(line)
	}
	return tokens
}

// ParseCommand parses one command, as cut out by SplitCommands.
func ParseCommand(span Span, words Vocabulary) (*Command, error) {
	text := Source{Text: span.Text()}
	if err := text.checkCharacters(); err != nil {
		err.Span = Span{span.Source, span.Start + err.Span.Start, span.Start + err.Span.End}
		return nil, err
	}
	tokens := scanLines(span)
	if len(tokens) == 0 {
		return nil, span.Errorf("There is no command here.").Try("Type help for a list.")
	}
	if err := tooLong(tokens); err != nil {
		return nil, err
	}
	b := builder{work: new(int)}
	command := b.command(span, withoutRulesets(tokens), words)
	if b.err != nil {
		return nil, b.err
	}
	return command, nil
}

func (b *builder) command(span Span, tokens []token, words Vocabulary) *Command {
	c := &Command{Verb: "roll", Span: span, Rest: span}
	first := tokens[0]
	if first.kind == tWord && slices.Contains(Verbs, first.text) && (len(tokens) == 1 || !continuesName(first, tokens[1])) {
		c.Verb = first.text
		c.Rest = Span{span.Source, first.span.End, span.End}.trimmed()
		tokens = tokens[1:]
		if len(tokens) > 0 && tokens[0].kind == tCall {
			tokens[0].kind = tMark
		}
	} else if startsSteps(tokens, words) {
		c.Verb = "do"
	}
	if c.Verb == "roll" && c.Rest == span && slices.ContainsFunc(tokens, func(t token) bool { return t.is(tMark, "+=") || t.is(tMark, "-=") }) {
		b.fail(span.Errorf("To change a field, start with `set`.").Try("Write: set %s", span.Text()))
		return c
	}
	b.usage = commandUsage[c.Verb]
	if b.usage == "" {
		return c
	}
	b.fail(commaInNumber(tokens))
	if len(tokens) == 0 {
		b.fail(first.span.Errorf("Something is missing after `%s`.", c.Verb).Try("For example: %s", b.usage))
		return c
	}
	switch c.Verb {
	case "set":
		b.set(c, first, tokens, words)
	case "new":
		b.tokens = markSteps([]token{{kind: tWord, text: "default", span: first.span}}, tokens, inArguments, settingsOnly{words})
		if node := parse[defaultNode](b); node != nil {
			c.Settings = b.args(node.Settings)
		}
	case "expect":
		b.expectation(c, tokens, words)
	default:
		b.question(c, tokens, words)
	}
	return c
}

// continuesName reports whether a verb is really the start of an expression,
// as in roll(mishaps).text or log + 1.
func continuesName(verb, next token) bool {
	if commandUsage[verb.text] == "" && verb.text != "dice" && verb.text != "log" && verb.text != "seed" {
		return false // what follows may be a path, or any topic
	}
	return next.kind == tCall && verb.text == "roll" || next.kind == tIndex || next.kind == tInfix || next.text == "." && next.touches
}

// settingsOnly is a Vocabulary for places where no step can be.
type settingsOnly struct{ Vocabulary }

func (settingsOnly) IsAction(string) bool { return false }

func startsSteps(tokens []token, words Vocabulary) bool {
	for len(tokens) > 0 && tokens[0].opens() && tokens[0].text == "(" {
		tokens = tokens[1:]
	}
	if len(tokens) == 0 || tokens[0].kind != tWord {
		return false
	}
	if len(tokens) == 1 {
		return words.IsAction(tokens[0].text)
	}
	next := tokens[1]
	if !words.IsAction(tokens[0].text) {
		// Two words in a row are no expression, and a misspelt action is best reported as one.
		isSetting := len(tokens) > 2 && (tokens[2].text == "=" || tokens[2].text == ".")
		return next.kind == tWord && !isSetting && tokens[0].text != "if" && (wordHints[next.text] == "" || words.IsAction(next.text)) ||
			next.kind == tNumber && tokens[0].text != "if" || next.is(tKeyword, "until")
	}
	isOperator := next.kind == tInfix || next.kind == tSign && len(tokens) > 2 && next.touches == tokens[2].touches
	return !isOperator && next.kind != tCall && next.kind != tIndex && next.text != "."
}

func (b *builder) question(c *Command, tokens []token, words Vocabulary) {
	start := inExpression
	if c.Verb == "do" || c.Verb == "try" || c.Verb != "roll" && startsSteps(tokens, words) && !asksAfter(tokens, words) {
		start = atStep
	}
	b.tokens = markSteps(nil, tokens, start, words)
	if len(b.tokens) == 0 {
		b.tokens = tokens // only commas, which the grammar will object to
	}
	node := parse[commandNode](b)
	if node == nil {
		return
	}
	c.Exprs = b.exprs(node.Exprs)
	c.Steps = b.steps(append(node.Steps, node.After...))
	for _, clause := range node.Clauses {
		switch {
		case clause.Given != nil:
			c.Given = append(c.Given, b.expr(clause.Given))
		case clause.Reaching != nil:
			c.Reaching = b.expr(clause.Reaching)
		default:
			c.Settings = append(c.Settings, b.arg(clause.Setting))
		}
	}
	asks := c.Verb == "odds" || c.Verb == "mean"
	if !asks && (c.Given != nil || c.Reaching != nil || node.After != nil || len(c.Exprs) > 1) {
		b.fail(c.Span.Errorf("Only a question can have `after`, `given`, `reaching` or several things to work out.").Try("Start it with odds or mean."))
	}
}

// asksAfter reports whether the tokens have the form EXPR after STEPS.
func asksAfter(tokens []token, words Vocabulary) (found bool) {
	unbracketed(tokens, func(i int) {
		found = found || tokens[i].is(tKeyword, "after") && startsSteps(tokens[i+1:], words)
	})
	return found
}

// set reads one statement, or several settings as in set level=5 int=16.
func (b *builder) set(c *Command, verb token, tokens []token, words Vocabulary) {
	var signs []int
	unbracketed(tokens, func(i int) {
		if t := tokens[i]; t.kind == tMark && strings.HasSuffix(t.text, "=") {
			signs = append(signs, i)
		}
	})
	if len(signs) > 1 {
		b.tokens = markSteps([]token{{kind: tWord, text: "default", span: verb.span}}, tokens, inArguments, settingsOnly{words})
		if node := parse[defaultNode](b); node != nil {
			for _, arg := range b.args(node.Settings) {
				c.Sets = append(c.Sets, b.assignment(arg))
			}
		}
		return
	}
	m := marker{words: words, in: tokens, out: []token{verb}}
	for len(m.in) > 0 {
		if last := m.out[len(m.out)-1]; last.kind == tMark && strings.HasSuffix(last.text, "=") {
			m.join(m.phraseLength(m.in, ""))
		}
		m.joinListed()
		m.pass(1)
	}
	b.tokens = m.out
	c.Sets = []*Statement{b.statement()}
}

func (b *builder) assignment(arg *Arg) *Statement {
	if arg.Name.Key == "" {
		b.fail(arg.Span.Errorf("`%s` is not a setting.", arg.Span.Text()).Try("Write each as name=value, with no spaces in the value."))
	}
	target := &Expr{Form: Word, Span: arg.Name.Span, Text: arg.Name.Key, At: arg.Name.Span}
	if owner := arg.Owner; owner.Key != "" {
		target.Form = Member
		target.Span = owner.Span.To(arg.Name.Span)
		target.Args = []*Expr{{Form: Word, Span: owner.Span, Text: owner.Key, At: owner.Span}}
	}
	return &Statement{Keyword: Set, Span: arg.Span, Target: target, Op: "=", Expr: arg.Value}
}

func (b *builder) expectation(c *Command, tokens []token, words Vocabulary) {
	if first := tokens[0]; first.is(tWord, "odds") || first.is(tWord, "mean") {
		is := -1
		unbracketed(tokens, func(i int) {
			if tokens[i].is(tWord, "is") && i+1 < len(tokens) {
				is = i
			}
		})
		if is < 0 {
			b.fail(c.Rest.Errorf("This question has no answer to expect.").Try("End it with one, as in: is 95%%"))
			return
		}
		c.Question = b.command(first.span.To(tokens[is-1].span), tokens[:is], words)
		tokens = tokens[is+1:]
		if b.err != nil {
			return
		}
	}
	b.tokens = tokens
	if node := parse[chainNode](b); node != nil {
		c.Exprs = []*Expr{b.expr(node)}
	}
}

// TakesNothing reports anything after the verb of a command that stands alone.
func (c *Command) TakesNothing() error {
	if c.Rest.Text() != "" {
		return c.Rest.Errorf("`%s` takes nothing more.", c.Verb).Try("Type just: %s", c.Verb)
	}
	return nil
}
