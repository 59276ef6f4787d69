package handout

import (
	_ "embed"
	"html/template"
	"io"
	"slices"
	"sync"
)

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
