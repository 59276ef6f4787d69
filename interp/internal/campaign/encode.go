package campaign

import (
	"strconv"
	"strings"
)

const (
	formatName    = "houserule campaign"
	formatVersion = 1
)

// encode writes the Record as a file in the folder dir would have it: a line
// for each field and each entry of the log, so that versions compare well.
func (r Record) encode(dir string) []byte {
	w := &layout{}
	w.Grow(r.Log.size() + 1024*(len(r.characters)+1))
	w.open('{')
	w.text("format", formatName)
	w.member("version").WriteString(strconv.Itoa(formatVersion))
	w.origin(r.Ruleset, dir)
	w.namedSheet("rulings", r.rulings)
	w.namedSheet("world", r.world)
	if r.current != "" {
		w.text("current", r.current)
	}
	w.member("characters").open('[')
	for _, c := range r.characters {
		w.line().open('{')
		w.text("name", c.Name)
		w.text("kind", c.Kind)
		if c.Waiting {
			w.member("waiting").WriteString("true")
		}
		w.sheet(c.sheet)
		w.close('}')
	}
	w.close(']')
	w.member("stand_ins").open('[')
	for _, s := range r.standIns {
		w.line().open('{')
		w.text("kind", s.Kind)
		w.namedSheet("played", s.Played)
		w.namedSheet("chosen", s.Chosen)
		w.close('}')
	}
	w.close(']')
	w.member("log").open('[')
	for _, link := range r.Log.last(r.Log.Len()) {
		w.line().WriteString(link.encoded)
	}
	w.close(']')
	w.close('}')
	w.WriteByte('\n')
	return w.Bytes()
}

// A layout writes the outer parts of the file, indented, one to a line.
type layout struct {
	writer
	depth   int
	isFirst bool
}

func (w *layout) open(bracket byte) {
	w.WriteByte(bracket)
	w.depth = w.depth + 1
	w.isFirst = true
}

func (w *layout) close(bracket byte) {
	w.depth--
	if !w.isFirst {
		w.indent()
	}
	w.WriteByte(bracket)
	w.isFirst = false
}

func (w *layout) indent() {
	w.WriteByte('\n')
	w.WriteString(strings.Repeat("  ", w.depth))
}

func (w *layout) line() *layout {
	if !w.isFirst {
		w.WriteByte(',')
	}
	w.isFirst = false
	w.indent()
	return w
}

func (w *layout) member(name string) *layout {
	w.line().key(0, name)
	return w
}

func (w *layout) text(name, text string) { w.member(name).quote(text) }

func (w *layout) origin(o Origin, dir string) {
	if o.Name == "" {
		return
	}
	w.member("ruleset").open('{')
	w.text("name", o.Name)
	if o.Bundled {
		w.member("bundled").WriteString("true")
	} else if o.File != "" {
		w.text("file", o.FileFrom(dir))
	}
	w.close('}')
}

func (w *layout) namedSheet(name string, s sheet) {
	w.member(name).open('{')
	w.sheet(s)
	w.close('}')
}

func (w *layout) sheet(s sheet) {
	w.member("fields").open('{')
	for _, field := range s.Fields {
		w.member(field.name).value(field.value)
	}
	w.close('}')
	if len(s.Aside) > 0 {
		w.member("aside").open('[')
		for _, a := range s.Aside {
			w.line().aside(a)
		}
		w.close(']')
	}
}

func (w *writer) aside(a aside) {
	w.WriteString(`{"field": `)
	w.quote(a.Field)
	if a.Row != "" {
		w.key(1, "row")
		w.quote(a.Row)
	}
	if a.Item > 0 {
		w.key(1, "item")
		w.WriteString(strconv.Itoa(a.Item))
	}
	w.key(1, "value")
	w.value(a.Value)
	if !a.Instead.isAbsent() {
		w.key(1, "instead")
		w.value(a.Instead)
	}
	w.WriteByte('}')
}

func (e Entry) encode() string {
	var w writer
	w.WriteString(`{"command": `)
	w.quote(e.Command)
	w.WriteString(`, "story": [`)
	for i, line := range e.Story {
		w.comma(i)
		w.quote(line)
	}
	w.WriteString("]}")
	return w.String()
}
