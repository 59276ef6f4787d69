package guide

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/stdlib"
)

//go:embed help.txt
var helpText string

// A topic is a page of help that is the same in every ruleset.
type topic struct {
	group, summary string
	names          []string
	page           answer.Page
}

var topics = sync.OnceValue(func() (list []topic) {
	for _, section := range strings.Split(helpText, "\n== ")[1:] {
		lines := strings.Split(strings.TrimSpace(section), "\n")
		head := strings.SplitN(strings.TrimSpace(lines[0]), ": ", 3)
		t := topic{group: head[0], names: strings.Fields(head[1]), summary: head[2]}
		t.page = answer.Page{{Heading: t.names[0] + ": " + t.summary}}
		for _, line := range lines[1:] {
			t.add(strings.TrimSpace(line))
		}
		list = append(list, t)
	}
	return list
})

func (t *topic) add(line string) {
	last := &t.page[len(t.page)-1]
	switch {
	case strings.HasPrefix(line, "| "):
		last.Rows = append(last.Rows, strings.Split(line[len("| "):], " | "))
	case strings.HasPrefix(line, "> ") && last.Code == nil && !strings.HasPrefix(last.Text, "For example"):
		t.page = append(t.page, answer.Block{Text: "For example:", Code: []string{line[len("> "):]}})
	case strings.HasPrefix(line, "> "):
		last.Code = append(last.Code, line[len("> "):])
	case last.Text == "" && last.Rows == nil:
		last.Text = line
	default:
		t.page = append(t.page, answer.Block{Text: line})
	}
}

// topicNames lists what help explains in any ruleset.
func topicNames() []string {
	names := []string{"functions", "rulesets"}
	for _, t := range topics() {
		names = append(names, t.names...)
	}
	return append(names, stdlib.Names()...)
}

// topicPage returns nil for a name that is no topic.
func topicPage(name string) answer.Page {
	switch name {
	case "functions":
		list := answer.Block{Heading: "Functions"}
		for _, f := range stdlib.Functions {
			list.Rows = append(list.Rows, []string{f.Example, f.Help})
		}
		return answer.Page{list}
	case "rulesets":
		list := Bundled()
		list.Heading = "The bundled rulesets"
		list.Text = "Play one with: load NAME"
		return answer.Page{list}
	}
	for _, t := range topics() {
		if slices.Contains(t.names, name) {
			return slices.Clone(t.page)
		}
	}
	return nil
}

// commandList has a table for each group of topics.
func commandList() (page answer.Page) {
	for _, t := range topics() {
		if len(page) == 0 || page[len(page)-1].Heading != t.group {
			page = append(page, answer.Block{Heading: t.group})
		}
		last := &page[len(page)-1]
		last.Rows = append(last.Rows, []string{t.names[0], t.summary})
	}
	last := &page[len(page)-1]
	last.Rows = append(last.Rows, []string{"functions", "All that an expression can call"}, []string{"rulesets", "The ones that are built in"})
	return page
}
