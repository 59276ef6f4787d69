package render

import (
	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
)

func (j *jsonWriter) answer(a *answer.Answer) {
	j.key("command").string(a.Command)
	j.optional("actor", a.Actor)
	if len(a.Settings) > 0 {
		j.key("settings").named(a.Settings)
	}
	if len(a.Rulings) > 0 || a.Odds != nil || a.Play != nil {
		j.key("rulings").named(a.Rulings)
	}
	changes := a.Changes
	switch {
	case a.Play != nil:
		j.play(a.Play)
		changes = netChanges(a.Play)
	case a.Roll != nil:
		j.key("value").value(a.Roll.Value)
		j.key("rolls").rolls(a.Roll.Rolls)
		if len(a.Roll.Cells) > 0 {
			j.key("cells").named(a.Roll.Cells)
		}
	case a.Odds != nil:
		j.odds(a.Odds)
	case a.Sheets != nil:
		j.key("sheets").sheets(a.Sheets)
	case a.Why != nil:
		j.key("why").why(a.Why)
	case a.Page != nil:
		j.key("page").page(a.Page)
	}
	j.changes(changes)
	if len(a.Warnings) > 0 {
		j.problems(warning, a.Warnings)
	}
	if len(a.Notes) > 0 {
		j.key("notes").strings(a.Notes)
	}
}

func netChanges(play *answer.Play) []answer.Change {
	if len(play.Acts) == 1 {
		return play.Acts[0].Changes
	}
	return play.Changes
}

func (j *jsonWriter) play(play *answer.Play) {
	if play.WhatIf {
		j.key("what_if").bool(true)
	}
	j.optional("refused", play.Refused)
	var all answer.Act
	for _, act := range play.Acts {
		if act.Refused == "" {
			all.Results = act.Results
		}
		all.Said = append(all.Said, act.Said...)
		all.Rolls = append(all.Rolls, act.Rolls...)
	}
	j.outcome(&all)
	if len(play.Acts) < 2 {
		return
	}
	j.key("steps").objects(len(play.Acts), func(i int) {
		act := &play.Acts[i]
		j.key("action").string(act.Action)
		j.key("title").string(act.Title)
		j.optional("actor", act.Actor)
		j.optional("refused", act.Refused)
		j.outcome(act)
		j.changes(act.Changes)
	})
	if play.Skipped > 0 {
		j.key("skipped").int(play.Skipped)
	}
	j.key("totals").named(play.Totals)
}

func (j *jsonWriter) outcome(act *answer.Act) {
	j.key("results").named(act.Results)
	j.key("said").strings(act.Said)
	j.key("rolls").rolls(act.Rolls)
}

func (j *jsonWriter) rolls(rolls []answer.Rolled) {
	j.objects(len(rolls), func(i int) {
		j.key("dice").string(rolls[i].Dice)
		j.key("faces").array(len(rolls[i].Faces), func(face int) { j.int64(rolls[i].Faces[face]) })
	})
}

func (j *jsonWriter) changes(changes []answer.Change) {
	if len(changes) == 0 {
		return
	}
	j.key("changes").objects(len(changes), func(i int) {
		j.key("owner").string(changes[i].Owner)
		j.key("field").string(changes[i].Field)
		j.key("from").value(changes[i].From)
		j.key("to").value(changes[i].To)
	})
}

func (j *jsonWriter) sheets(sheets []answer.Sheet) {
	j.objects(len(sheets), func(i int) {
		j.key("name").string(sheets[i].Name)
		j.optional("kind", sheets[i].Kind)
		j.key("current").bool(sheets[i].Current)
		j.key("fields").named(sheets[i].Fields)
		j.key("derived").named(sheets[i].Derived)
	})
}

func (j *jsonWriter) why(reasons []answer.Reason) {
	j.objects(len(reasons), func(i int) {
		reason := &reasons[i]
		j.key("depth").int(reason.Depth)
		j.key("text").string(reason.Text)
		if len(reason.Rolls) > 0 {
			j.key("rolls").rolls(reason.Rolls)
		}
		j.position(reason.At)
		j.optional("variant", reason.Variant)
	})
}

func (j *jsonWriter) page(page answer.Page) {
	lines := func(name string, texts []string) {
		if len(texts) > 0 {
			j.key(name).strings(texts)
		}
	}
	j.objects(len(page), func(i int) {
		block := &page[i]
		j.optional("heading", block.Heading)
		j.optional("text", block.Text)
		lines("header", block.Header)
		if len(block.Rows) > 0 {
			j.key("rows").array(len(block.Rows), func(row int) { j.strings(block.Rows[row]) })
		}
		lines("items", block.Items)
		lines("code", block.Code)
	})
}

func (j *jsonWriter) position(at lang.Position) {
	j.optional("file", at.File)
	if at.Line > 0 {
		j.key("line").int(at.Line)
		j.key("column").int(at.Column)
	}
}

func (j *jsonWriter) problems(level severity, list lang.Errors) {
	if level == mistake {
		j.key("error").object(func() { j.problem(list[0]) })
	}
	if level == warning || len(list) > 1 {
		j.key(level.name+"s").objects(len(list), func(i int) { j.problem(list[i]) })
	}
}

func (j *jsonWriter) problem(problem *lang.Error) {
	at := problem.Span.Position()
	j.key("message").string(sentence(problem))
	j.key("file").string(at.File)
	j.key("line").int(at.Line)
	j.key("column").int(at.Column)
	if len(problem.Notes) > 0 {
		j.key("notes").objects(len(problem.Notes), func(i int) {
			j.key("message").string(problem.Notes[i].Message)
			j.position(problem.Notes[i].Span.Position())
		})
	}
}

func (j *jsonWriter) tests(ruleset string, tests []answer.Test) {
	j.key("command").string("test")
	j.key("ruleset").string(ruleset)
	j.key("passed").int(len(tests) - failures(tests))
	j.key("failed").int(failures(tests))
	j.key("tests").objects(len(tests), func(i int) {
		test := &tests[i]
		j.key("title").string(test.Title)
		j.position(test.At)
		j.key("passed").bool(test.Failure == nil)
		if test.Failure != nil {
			j.problems(mistake, lang.ErrorsOf(test.Failure))
			j.key("why").why(test.Why)
		}
	})
}
