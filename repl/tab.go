package repl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/repl/render"
	"github.com/houserule/houserule/stdlib/value"
)

// advance is what Tab does: it types as much as is certain, or else returns the choices.
func advance(before string, complete func(string) answer.Completion) (after string, choices []string) {
	c := complete(before)
	switch {
	case len(c.Choices) == 0:
		return before, nil
	case len(c.Choices) > 1:
		shared := sharedStart(c.Choices)
		if len(shared) <= len(before)-c.Start {
			return before, c.Choices
		}
		return before[:c.Start] + render.Safe(shared), nil
	}
	after = before[:c.Start] + render.Safe(c.Choices[0])
	if !strings.ContainsAny(after[len(after)-1:], `=(./\`) {
		after += " "
	}
	return after, nil
}

func sharedStart(words []string) string {
	shared := []rune(words[0])
	for _, word := range words[1:] {
		n := 0
		for _, r := range word {
			if n == len(shared) || value.Fold(string(r)) != value.Fold(string(shared[n])) {
				break
			}
			n++
		}
		shared = shared[:n]
	}
	return string(shared)
}

// columns lists as many choices as are worth reading, down and then across.
func columns(choices []string, width int) string {
	const mostRows, gap = 12, 2
	widest := slices.Max(lang.Each(choices, runewidth.StringWidth))
	across := max(1, width/(widest+gap))
	shown := choices[:min(len(choices), across*mostRows)]
	rows := make([]string, (len(shown)+across-1)/across)
	for i, choice := range shown {
		rows[i%len(rows)] += runewidth.FillRight(render.Safe(choice), widest+gap)
	}
	if more := len(choices) - len(shown); more > 0 {
		rows = append(rows, fmt.Sprintf("and %d more", more))
	}
	for i, row := range rows {
		rows[i] = runewidth.Truncate(strings.TrimRight(row, " "), width-1, "…")
	}
	return strings.Join(rows, "\n") + "\n\n"
}
