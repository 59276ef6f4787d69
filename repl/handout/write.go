package handout

import (
	"bytes"
	_ "embed"
	"html/template"
	"io"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/repl/render"
)

// Markdown writes the handout with bars made of text.
func (h *Handout) Markdown(out io.Writer) error {
	var m markdown
	m.heading(1, h.Title)
	m.put(answer.Block{Text: h.Subtitle}, answer.Block{Text: h.Help})
	for _, credit := range h.Credits {
		m.put(answer.Block{Text: "Source: " + credit})
	}
	for _, chapter := range h.Chapters {
		m.heading(2, chapter.Title)
		for _, section := range chapter.Sections {
			m.section(section)
		}
	}
	_, err := out.Write(append(bytes.TrimRight(m.Bytes(), "\n"), '\n'))
	return err
}

// markdown passes all text through package render, which keeps it from becoming markup.
type markdown struct{ bytes.Buffer }

func (m *markdown) put(blocks ...answer.Block) {
	_ = render.Printer{Out: m, Format: render.Markdown}.Answer(&answer.Answer{Page: blocks}) // a Buffer cannot fail
}

func (m *markdown) heading(level int, text string) {
	if strings.TrimSpace(text) != "" {
		m.WriteString(strings.Repeat("#", level) + " ")
		m.put(answer.Block{Text: text})
	}
}

func (m *markdown) section(s Section) {
	m.heading(3, s.Title)
	m.put(answer.Block{Text: s.Help})
	for _, list := range s.Lists {
		m.heading(4, list.Title)
		m.put(answer.Block{Header: []string{list.Sort, "In short", "In full"}, Rows: lang.Each(list.Terms, Term.row)})
	}
	m.put(answer.Block{Header: s.Header, Rows: s.Rows})
	if s.OddsNotes != nil {
		m.heading(4, "The odds")
		m.put(answer.Block{Text: strings.Join(s.OddsNotes, " ")})
	}
	for _, chart := range s.Charts {
		m.put(answer.Block{Header: []string{chart.Title, "", ""}, Rows: lang.Each(chart.Bars(), Bar.row)})
	}
}

func (t Term) row() []string { return []string{t.Name, t.Help, strings.Join(t.Reading, " ")} }

func (b Bar) row() []string {
	const perBlock = 5
	return []string{b.Label, b.Figure, strings.Repeat("█", int(math.Round(b.Length/perBlock)))}
}

//go:embed page.html
var pageText string

var page = sync.OnceValue(func() *template.Template {
	funcs := template.FuncMap{"isProse": isProse, "hasLongLabel": hasLongLabel}
	return template.Must(template.New("page").Funcs(funcs).Parse(pageText))
})

// HTML writes the handout as one page that has no script and needs no other file.
func (h *Handout) HTML(out io.Writer) error { return page().Execute(out, h) }

// isProse reports whether a cell is long enough to need room, and to be wrapped.
func isProse(cell string) bool { return len(cell) > 28 }

func hasLongLabel(c Chart) bool {
	return slices.ContainsFunc(c.Labels, func(label string) bool { return len(label) > 14 })
}
