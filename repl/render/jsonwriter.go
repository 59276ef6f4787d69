package render

import (
	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/repl/internal/figure"
	"github.com/houserule/houserule/stdlib/value"
)

// A jsonWriter writes answers as JSON.
type jsonWriter struct {
	answer.JSON
	out output
}

// spill passes on what has been written, so that a long answer is never all in memory.
func (j *jsonWriter) spill() {
	_, _ = j.out.Write(j.Text)
	j.Text = j.Text[:0]
}

// objects writes an array with an object for each item.
func objects[T any](j *jsonWriter, items []T, members func(T)) {
	j.Array(len(items), func(i int) { j.Object(func() { members(items[i]) }) })
}

func (j *jsonWriter) key(name string) *jsonWriter {
	j.Key(name)
	return j
}

func (j *jsonWriter) chance(c answer.Chance) { j.Text = figure.AppendChance(j.Next(), c) }

func (j *jsonWriter) float(x float64) {
	if figure.IsFinite(x) {
		j.Text = figure.AppendFloat(j.Next(), x)
	} else {
		j.Raw("null")
	}
}

func (j *jsonWriter) named(list []answer.Named) {
	j.members(distinct(namesOf(list)), lang.Each(list, func(n answer.Named) value.Value { return n.Value }))
}

func (j *jsonWriter) members(names []string, values []value.Value) {
	j.Object(func() {
		for i, v := range values {
			j.key(names[i]).value(v)
		}
	})
}

func (j *jsonWriter) value(v value.Value) {
	switch v := v.(type) {
	case value.Bool:
		j.Bool(bool(v))
	case *value.Number:
		if v.IsWhole() {
			j.Raw(v.String())
		} else {
			j.String(v.String())
		}
	case *value.List:
		if v.Per == nil {
			j.Array(len(v.Items), func(i int) { j.value(v.Items[i]) })
			return
		}
		j.members(distinct(lang.Each(v.Per.Rows, func(row *value.Row) string { return row.Name })), v.Items)
	default:
		if v == nil || v == value.None {
			j.Raw("null")
		} else {
			j.String(v.String())
		}
	}
}
