package repl

import (
	"strings"

	"github.com/chzyer/readline"
)

// A search follows readline's search of the history, whose words readline keeps to itself.
type search struct {
	isOn   bool
	sought []rune
}

func (s *search) follow(key rune) {
	switch {
	case key == readline.CharBckSearch || key == readline.CharFwdSearch:
		s.isOn = true
	case key == readline.CharBackspace || key == readline.CharCtrlH:
		s.sought = s.sought[:max(len(s.sought)-1, 0)]
	case s.isOn && key >= ' ' && key != deleteKey:
		s.sought = append(s.sought, key)
	default:
		*s = search{}
	}
}

// prompt returns what goes before the line.
func (s *search) prompt(usual string, found line) string {
	switch sought := string(s.sought); {
	case !s.isOn:
		return usual
	case strings.Contains(strings.ToLower(string(found.text)), strings.ToLower(sought)):
		return "(search: " + sought + ") "
	default:
		return "(not found: " + sought + ") "
	}
}
