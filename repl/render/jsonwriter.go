package render

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/repl/internal/figure"
	"github.com/houserule/houserule/stdlib/value"
)

// A jsonWriter appends JSON piece by piece. Unlike encoding/json it keeps
// results in order, and costs little more than the bytes that it writes.
type jsonWriter struct {
	out  output
	text []byte
	more bool // a comma is due before the next key or item
}

// next returns the text, ready for a value to be appended.
func (j *jsonWriter) next() []byte {
	if j.more {
		j.text = append(j.text, ',')
	}
	j.more = true
	return j.text
}

// spill passes on what has been written, so that a long answer is never all in memory.
func (j *jsonWriter) spill() {
	_, _ = j.out.Write(j.text)
	j.text = j.text[:0]
}

func (j *jsonWriter) endLine() {
	j.text = append(j.text, '\n')
	j.spill()
}

func (j *jsonWriter) enclose(open, shut byte, body func()) {
	j.text = append(j.next(), open)
	j.more = false
	body()
	j.text = append(j.text, shut)
	j.more = true
}

func (j *jsonWriter) object(body func()) { j.enclose('{', '}', body) }

// array writes an item for each of n.
func (j *jsonWriter) array(n int, item func(i int)) {
	j.enclose('[', ']', func() {
		for i := range n {
			item(i)
		}
	})
}

// objects writes an array with an object for each of n.
func (j *jsonWriter) objects(n int, fields func(i int)) {
	j.array(n, func(i int) { j.object(func() { fields(i) }) })
}

func (j *jsonWriter) key(name string) *jsonWriter {
	j.string(name)
	j.text = append(j.text, ':')
	j.more = false
	return j
}

func (j *jsonWriter) raw(text string)        { j.text = append(j.next(), text...) }
func (j *jsonWriter) int(n int)              { j.int64(int64(n)) }
func (j *jsonWriter) int64(n int64)          { j.text = strconv.AppendInt(j.next(), n, 10) }
func (j *jsonWriter) bool(b bool)            { j.text = strconv.AppendBool(j.next(), b) }
func (j *jsonWriter) chance(c answer.Chance) { j.text = figure.AppendChance(j.next(), c) }

func (j *jsonWriter) float(x float64) {
	if figure.IsFinite(x) {
		j.text = figure.AppendFloat(j.next(), x)
	} else {
		j.raw("null")
	}
}

func (j *jsonWriter) string(text string) {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		j.text = append(append(append(j.next(), '"'), text...), '"')
		return
	}
	quoted := bytes.NewBuffer(j.next())
	encoder := json.NewEncoder(quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(Safe(text)) // a string always encodes
	j.text = bytes.TrimSuffix(quoted.Bytes(), []byte("\n"))
}

// optional writes a field unless its text is empty.
func (j *jsonWriter) optional(name, text string) {
	if text != "" {
		j.key(name).string(text)
	}
}

func (j *jsonWriter) strings(texts []string) {
	j.array(len(texts), func(i int) { j.string(texts[i]) })
}

func (j *jsonWriter) named(list []answer.Named) {
	j.object(func() {
		for i, name := range distinct(namesOf(list)) {
			j.key(name).value(list[i].Value)
		}
	})
}

func (j *jsonWriter) value(v value.Value) {
	switch v := v.(type) {
	case value.Bool:
		j.bool(bool(v))
	case *value.Number:
		if v.IsWhole() {
			j.raw(v.String())
		} else {
			j.string(v.String())
		}
	case *value.List:
		if v.Per == nil {
			j.array(len(v.Items), func(i int) { j.value(v.Items[i]) })
			return
		}
		entries := make([]answer.Named, len(v.Items))
		for i, item := range v.Items {
			entries[i] = answer.Named{Name: v.Per.Rows[i].Name, Value: item}
		}
		j.named(entries)
	default:
		if v == nil || v == value.None {
			j.raw("null")
		} else {
			j.string(v.String())
		}
	}
}
