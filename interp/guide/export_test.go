package guide

import (
	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
)

var TopicNames = topicNames

// EachPage calls visit with the help for everything that the ruleset names.
func (g Guide) EachPage(visit func(name string, isAction bool, page answer.Page)) {
	for _, e := range g.entries() {
		visit(e.name, e.line == nil && e.decl.Keyword == lang.Action, g.explain(e))
	}
}
