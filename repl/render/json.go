package render

import (
	"strconv"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
)

func (j *jsonWriter) answer(a *answer.Answer) {
	j.key("command").String(a.Command)
	j.Optional("actor", a.Actor)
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
		j.key("notes").Strings(a.Notes)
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
		j.key("what_if").Bool(true)
	}
	j.Optional("refused", play.Refused)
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
		j.key("action").String(act.Action)
		j.key("title").String(act.Title)
		j.Optional("actor", act.Actor)
		j.Optional("refused", act.Refused)
		j.outcome(act)
		j.changes(act.Changes)
	})
	if play.Skipped > 0 {
		j.key("skipped").Int(play.Skipped)
	}
	j.key("totals").named(play.Totals)
}

func (j *jsonWriter) outcome(act *answer.Act) {
	j.key("results").named(act.Results)
	j.key("said").Strings(act.Said)
	j.key("rolls").rolls(act.Rolls)
}

func (j *jsonWriter) rolls(rolls []answer.Rolled) {
	j.objects(len(rolls), func(i int) {
		faces := rolls[i].Faces
		j.key("dice").String(rolls[i].Dice)
		j.key("faces").Array(len(faces), func(face int) { j.Raw(strconv.FormatInt(faces[face], 10)) })
	})
}

func (j *jsonWriter) changes(changes []answer.Change) {
	if len(changes) == 0 {
		return
	}
	j.key("changes").objects(len(changes), func(i int) {
		j.key("owner").String(changes[i].Owner)
		j.key("field").String(changes[i].Field)
		j.key("from").value(changes[i].From)
		j.key("to").value(changes[i].To)
	})
}

func (j *jsonWriter) sheets(sheets []answer.Sheet) {
	j.objects(len(sheets), func(i int) {
		j.key("name").String(sheets[i].Name)
		j.Optional("kind", sheets[i].Kind)
		j.key("current").Bool(sheets[i].Current)
		j.key("fields").named(sheets[i].Fields)
		j.key("derived").named(sheets[i].Derived)
	})
}

func (j *jsonWriter) why(reasons []answer.Reason) {
	j.objects(len(reasons), func(i int) {
		reason := &reasons[i]
		j.key("depth").Int(reason.Depth)
		j.key("text").String(reason.Text)
		if len(reason.Rolls) > 0 {
			j.key("rolls").rolls(reason.Rolls)
		}
		j.position(reason.At)
		j.Optional("variant", reason.Variant)
	})
}

func (j *jsonWriter) page(page answer.Page) {
	lines := func(name string, texts []string) {
		if len(texts) > 0 {
			j.key(name).Strings(texts)
		}
	}
	j.objects(len(page), func(i int) {
		block := &page[i]
		j.Optional("heading", block.Heading)
		j.Optional("text", block.Text)
		lines("header", block.Header)
		if len(block.Rows) > 0 {
			j.key("rows").Array(len(block.Rows), func(row int) { j.Strings(block.Rows[row]) })
		}
		lines("items", block.Items)
		lines("code", block.Code)
	})
}

func (j *jsonWriter) position(at lang.Position) {
	j.Optional("file", at.File)
	if at.Line > 0 {
		j.key("line").Int(at.Line)
		j.key("column").Int(at.Column)
	}
}

func (j *jsonWriter) problems(level severity, list lang.Errors) {
	if level == mistake {
		j.key("error").Object(func() { j.problem(list[0]) })
	}
	if level == warning || len(list) > 1 {
		j.key(level.name+"s").objects(len(list), func(i int) { j.problem(list[i]) })
	}
}

func (j *jsonWriter) problem(problem *lang.Error) {
	at := problem.Span.Position()
	j.key("message").String(sentence(problem))
	j.key("file").String(at.File)
	j.key("line").Int(at.Line)
	j.key("column").Int(at.Column)
	if len(problem.Notes) > 0 {
		j.key("notes").objects(len(problem.Notes), func(i int) {
			j.key("message").String(problem.Notes[i].Message)
			j.position(problem.Notes[i].Span.Position())
		})
	}
}

func (j *jsonWriter) tests(ruleset string, tests []answer.Test) {
	j.key("command").String("test")
	j.key("ruleset").String(ruleset)
	j.key("passed").Int(len(tests) - failures(tests))
	j.key("failed").Int(failures(tests))
	j.key("tests").objects(len(tests), func(i int) {
		test := &tests[i]
		j.key("title").String(test.Title)
		j.position(test.At)
		j.key("passed").Bool(test.Failure == nil)
		if test.Failure != nil {
			j.problems(mistake, lang.ErrorsOf(test.Failure))
			j.key("why").why(test.Why)
		}
	})
}
