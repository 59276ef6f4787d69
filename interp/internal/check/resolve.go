package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/lang/spelling"
	"github.com/houserule/houserule/stdlib"
	"github.com/houserule/houserule/stdlib/value"
)

// A scope is the names visible somewhere. Scopes are copied to extend them.
type scope struct {
	kind   *Kind
	self   *Expr
	bound  *binding
	action *Action // whose first few results are visible
	known  int     // how many
	// order has each of the action's results' places, and is shared.
	order map[*Local]int

	// In a command:
	typed  bool // names may be characters', and bare words may be rows or texts
	actors []*Expr

	steps  *stepList // whose results are visible
	within *Loop     // only those of this loop's current repetition
	only   *stepInfo // only this step's, under total or last
	// strict makes reading none end the enclosing Attempt, as in given and until.
	strict bool
	asking bool // whether something is none, which a refused step's results may be
	// shared has the rolls that a question and its given have in common, by rollKey.
	shared   map[string]*Local
	repeated *lang.Expr // the formula of the rolls( ) that this is in
	member   lang.Span  // the x of RULE.x, while that is looked up
	reader   *lang.Span // where the cell being checked is read
}

type binding struct {
	key     string
	local   *Local
	outer   *binding
	used    bool
	element bool // the "it" of a list function
}

func (s scope) binding(key string, local *Local) *scope {
	s.bound = &binding{key: key, local: local, outer: s.bound}
	return &s
}

// element binds the name that a formula gives to each element of a list.
func (s scope) element(key string, local *Local) *scope {
	inner := s.binding(key, local)
	inner.bound.element = true
	return inner
}

// actedBy returns the scope in which the bare names of fields are an actor's.
func (s scope) actedBy(k *Kind, actor *Expr) *scope {
	s.kind = k
	s.self = actor
	s.actors = nil
	return &s
}

func (s *scope) inListFunction() bool {
	for b := s.bound; b != nil; b = b.outer {
		if b.element {
			return true
		}
	}
	return false
}

// local finds a parameter, a rule, or a name bound by a loop or a setting.
func (s *scope) local(key string) *Local {
	for b := s.bound; b != nil; b = b.outer {
		if b.key == key {
			b.used = true
			return b.local
		}
	}
	if s.action != nil {
		if local := s.action.results[key]; local != nil && s.order[local] < s.known {
			return local
		}
	}
	return nil
}

// stored finds a name that the ruleset declares outside actions.
func (c *checker) stored(key string, s *scope) global {
	if s.kind == nil {
		return c.globals[key]
	}
	return cmp.Or(s.kind.members[key], c.globals[key])
}

// meaning says what a name already is in a scope, and where, or "" if it is free.
func (c *checker) meaning(key string, s *scope) (string, lang.Span) {
	local := s.local(key)
	switch g := c.stored(key, s); {
	case local != nil && local.Line == nil:
		return "a name in use here", lang.Span{}
	case local != nil && local.Line.Keyword == lang.Takes:
		return "a parameter", local.declared
	case local != nil:
		return "a rule", local.declared
	case g.table != nil:
		return "a table", g.table.Decl.Name.Span
	case g.value != nil:
		return "a value", g.value.Decl.Name.Span
	case g.field != nil && g.field.Ruling:
		return "a ruling", g.field.Head.Name.Span
	case g.field != nil:
		return "a field", g.field.Head.Name.Span
	case key == "name" && s.kind != nil:
		return "the character's own name", lang.Span{}
	}
	return "", lang.Span{}
}

// isKnown reports whether a word is a name in a scope or, in a command, a character's.
func (c *checker) isKnown(key string, s *scope) bool {
	what, _ := c.meaning(key, s)
	return what != "" || s.typed && c.command.character(key) != nil
}

// isName is isKnown for a formula, which also sees the results of any steps. A value is not its own.
func (c *checker) isName(key string, at lang.Span, s *scope) bool {
	if v := c.stored(key, s).value; v != nil {
		return !v.Decl.Span.Holds(at)
	}
	return c.isKnown(key, s) || s.steps != nil && s.steps.have(key)
}

// isFree reports whether a name may be declared, and says why not.
func (c *checker) isFree(name lang.Name, s *scope) bool {
	what, where := c.meaning(name.Key, s)
	if what == "" {
		return true
	}
	err := c.errorf(name.Span, "%s is already %s, and a name can mean only one thing.", name, what).
		Try("Call one of them something else.")
	if what == "a field" && s.action != nil {
		err.Try("Call this something else. To change the field, write under a rule: set %s = …", name)
	}
	if where.Source != nil {
		err.Note(where, "The other %s is here.", name)
	}
	return false
}

// name resolves a bare name.
func (c *checker) name(key string, at lang.Span, s *scope) *Expr {
	if e := c.nearby(key, at, s); e != nil {
		if e.Op == Get {
			c.bind(at, e.Local.declared)
		}
		return e
	}
	c.bindName(key, at, s)
	switch g := c.stored(key, s); {
	case g.field != nil:
		return c.present(c.load(g.field, c.owner(g.field.Kind, s, at), at), s.strict)
	case g.value != nil && g.value.Decl.Params == nil:
		return c.callValue(g.value, c.owner(g.value.Kind, s, at), nil, at)
	case g.value != nil:
		return failed(c.errorf(at, "%s needs its arguments.", g.value.Name).Try("Write %s.", usageOf(g.value)))
	case g.table != nil:
		return constant(g.table.all, listOf(rowOf(g.table)), at)
	case key == "self" && s.kind != nil:
		return c.owner(s.kind, s, at)
	case key == "name" && s.kind != nil:
		return NewApply(stdlib.NameOf, text, at, c.owner(s.kind, s, at))
	}
	e := c.parameterOfStep(key, at, s)
	if e == nil && s.typed {
		e = c.command.name(key, at)
	}
	if e == nil {
		return c.unknownName(key, at, s)
	}
	return e
}

// nearby resolves the names that belong to one action or question.
func (c *checker) nearby(key string, at lang.Span, s *scope) *Expr {
	local := s.local(key)
	if local == nil {
		return c.result(key, at, s)
	}
	isRule := s.action != nil && local.Line != nil && local.Line.Keyword == lang.Rule
	if isRule && s.within != nil && len(s.steps.having(key, s, lang.Rule)) > 0 {
		c.errorf(at, "%s could be this action's rule, or the result of the step.", quote(at)).Try("Rename one of them.")
	}
	return c.present(NewGet(local, at), s.strict && key == "it" && !s.inListFunction())
}

// owner is whoever the bare names of a kind's fields belong to. With no kind, it is nil.
func (c *checker) owner(k *Kind, s *scope, at lang.Span) *Expr {
	if k == nil {
		return nil
	}
	if len(s.actors) > 1 {
		c.errorf(at, "More than one character acts here, so `%s` could be either's.", quote(at)).
			Try("Say whose, as in %s.%s.", s.actors[0].Value, quote(at))
	}
	self := *s.self
	self.Span = at
	if self.Op == Const {
		c.command.involve(self.Value.(*value.Character), at)
	}
	return &self
}

// visible lists the names that a misspelling could be meant for.
func (c *checker) visible(s *scope) []string {
	names := slices.Collect(maps.Keys(c.globals))
	if s.kind != nil {
		names = append(slices.AppendSeq(names, maps.Keys(s.kind.members)), "self", "name")
	}
	for b := s.bound; b != nil; b = b.outer {
		names = append(names, b.key)
	}
	if s.action != nil {
		names = slices.AppendSeq(names, maps.Keys(s.action.results))
	}
	if s.steps != nil {
		names = append(append(names, localNames(s.steps.results())...), "tries")
	}
	if s.typed {
		names = append(names, c.command.names()...)
	}
	return names
}

var foreignWords = map[string]string{
	"null": "Write none.", "nil": "Write none.", "nothing": "Write none, or put text in quotes.",
	"this": "Write self.", "me": "Write self.",
	"original": "`original` works only in a line that starts with `replace`.",
	"it": "`it` is each element inside map, filter, count, first, any and all, " +
		"and the value asked for inside `given`.",
	"self":     "Only an action `by` a kind, or a value `of` one, has a self.",
	"everyone": "As a list, write `every` and a kind. Before an action, it has all do it in turn.",
	"every":    "Put a kind after it, as in `every caster`. As an argument, that goes in brackets.",
	"total":    "Say of what, as in total(damage).",
	"tries":    "`tries` counts the repetitions of a loop, as in: odds tries after cast until works",
}

// NumberWords spells out the first numbers, from 0.
var NumberWords = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve")

// unknownName explains a name that means nothing in a scope.
func (c *checker) unknownName(key string, at lang.Span, s *scope) *Expr {
	c.offerScope(at, s)
	if c.File.Broken[key] || len(c.errs) >= lang.MaxErrors {
		return broken(at)
	}
	if s.action != nil && s.action.results[key] != nil {
		local := s.action.results[key]
		if s.order[local] == s.known && s.only == nil {
			return failed(c.errorf(at, "%s is read here before it has a value.", quote(at)).
				Try("A rule cannot use itself. Build on it under a new name, or keep it in a field."))
		}
		return failed(c.errorf(at, "%s is worked out later, so it cannot be read here.", quote(at)).
			Try("Rules run from the top down: move %s above this line.", local.Name).
			Note(local.declared, "%s is here.", local.Name))
	}
	hint := cmp.Or(c.joinedHint(at, s), c.hintFor(key, quote(at), s))
	err := c.errorf(at, "Nothing is called %s here.", quote(at)).Try("%s", hint)
	if s.reader != nil {
		err.Note(*s.reader, "A cell's formula sees the names visible where the cell is read, which is here.")
	}
	return broken(at)
}

var twoWords = lang.Pattern(`^(\w+)[ -](\w+)`)

// joinedHint is for a name that was written as two words, such as largest set. Otherwise it is "".
func (c *checker) joinedHint(at lang.Span, s *scope) string {
	if at.Source == nil {
		return ""
	}
	words := twoWords().FindStringSubmatch(at.Source.Text[at.Start:])
	if words == nil {
		return ""
	}
	name := value.Fold(words[1] + "_" + words[2])
	if stdlib.Lookup(name) == nil && !c.isKnown(name, s) {
		return ""
	}
	return "Did you mean " + name + "?"
}

func (c *checker) hintFor(key, written string, s *scope) string {
	if hint := foreignWords[key] + lang.DiceHint(key); hint != "" {
		return hint
	}
	for _, k := range c.Kinds {
		if _, has := k.members[key]; has && s.typed {
			return "It belongs to a " + k.Name + ". Say whose, as in NAME." + written + "."
		} else if has {
			return fmt.Sprintf("It belongs to a %s. Add `by %[1]s` to an action or `of %[1]s` to a value, "+
				"or say whose it is.", k.Name)
		}
	}
	for _, a := range c.Actions {
		if p := a.param(key); p != nil && s.typed {
			return "It is a parameter of " + a.Name + ". Give it a value with no spaces: " + p.Name + "=…"
		} else if a.results[key] != nil && s.typed {
			return "It is a result of " + a.Name + ". Ask for it with: odds " + written + " after " + a.Example()
		}
	}
	switch nearest := didYouMean(key, c.visible(s)); {
	case c.actions[key] != nil:
		return "It is an action. A rule carries one out with `do`, and a question with `after`."
	case s.typed && slices.Contains(c.command.Verbs, key):
		return "It is a command. For what comes after it, type: help " + key
	case slices.Contains(NumberWords, key):
		return fmt.Sprintf("Write the number: %d", slices.Index(NumberWords, key))
	case s.typed && c.actionTaking(key) != nil:
		return rowHint(c.actionTaking(key), written)
	case c.phrases[value.RowKey(key)]:
		return `Rows and texts go in quotes here: "` + written + `".`
	case stdlib.Lookup(key) != nil:
		return "It is a function, as in " + stdlib.Lookup(key).Example + "."
	case nearest != "":
		return nearest
	case len(key) > 2 && key[len(key)-2] == 'd' && s.local(key[:len(key)-2]) != nil:
		return "Put a number of dice in brackets: (" + key[:len(key)-2] + ")" + key[len(key)-2:] + "."
	case s.steps != nil && len(s.steps.steps) > 0:
		return spelling.List("The step's results are", s.steps.mainResults())
	case s.typed && len(c.File.Decls) == 0:
		return c.emptyHint()
	case s.typed && !c.command.asks && len(c.Actions) > 0:
		return spelling.List("The actions are", c.ActionNames()) + " For the other commands, type: help"
	}
	return "Check the spelling, declare it first, or put it in quotes if it is text."
}

// didYouMean is "" if no name is near the word.
func didYouMean(word string, names []string) string {
	if nearest := spelling.Nearest(word, names); nearest != "" {
		return "Did you mean " + nearest + "?"
	}
	return ""
}

func rowHint(a *Action, row string) string {
	return "Say what to do with it, as in: " + a.Name + " " + row
}

// actionTaking returns the first action whose first parameter can be a row of this name, or nil.
func (c *checker) actionTaking(row string) *Action {
	return find(c.Actions, func(a *Action) bool {
		return len(a.Params) > 0 && a.Params[0].Type.Base == Row && a.Params[0].Type.Table.Named.Knows(value.RowKey(row))
	})
}

func (c *checker) emptyHint() string {
	if c.File.Name != "" {
		return "The ruleset " + c.File.Name + " is empty. Check that its file was saved."
	}
	return "No ruleset is loaded, so only dice and numbers work. Load one with: load NAME"
}
