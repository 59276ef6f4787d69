package repl

import (
	"fmt"
	"io"
	"strings"

	"github.com/clipperhouse/uax29/v2/graphemes"
	"github.com/mattn/go-runewidth"
)

const (
	bold  = "\x1b[1m"
	plain = "\x1b[0m"
)

// A display shows the line that is being typed, on a terminal in raw mode.
type display struct {
	out   io.Writer
	width func() int
	// beforeCursor is measured only when it is erased, as the window may have been resized by then.
	beforeCursor string
}

// draw places the cursor by writing what is before it a second time, since
// only the terminal knows for sure how wide it makes an emoji.
func (d *display) draw(prompt string, l line) {
	whole := prompt + string(l.text)
	codes := d.erase() + d.wrapped(whole)
	d.beforeCursor = prompt + string(l.text[:l.cursor])
	if l.cursor < len(l.text) {
		codes += d.backOver(whole) + d.wrapped(d.beforeCursor)
	}
	fmt.Fprint(d.out, codes)
}

// insert puts whole lines where the line was, which is then to be drawn below them.
func (d *display) insert(lines string) {
	fmt.Fprint(d.out, d.erase(), strings.ReplaceAll(lines, "\n", "\r\n"))
	d.forget()
}

func (d *display) clearScreen() {
	fmt.Fprint(d.out, "\x1b[H\x1b[2J")
	d.forget()
}

// forget leaves what was drawn where it is.
func (d *display) forget() { d.beforeCursor = "" }

func (d *display) erase() string { return d.backOver(d.beforeCursor) + "\x1b[J" }

func (d *display) backOver(text string) string {
	if row, _ := d.endOf(text); row > 0 {
		return fmt.Sprintf("\r\x1b[%dA", row)
	}
	return "\r"
}

// wrapped ends a row that the text just fills, where a terminal would leave the cursor on the last character.
func (d *display) wrapped(text string) string {
	if row, column := d.endOf(text); row > 0 && column == 0 {
		return text + "\r\n"
	}
	return text
}

func (d *display) endOf(text string) (row, column int) {
	width := d.width()
	text = strings.ReplaceAll(strings.ReplaceAll(text, bold, ""), plain, "")
	for all := graphemes.FromString(text); all.Next(); {
		cells := runewidth.StringWidth(all.Value())
		column += cells
		if column > width { // a wide character is never split between rows
			row++
			column = cells
		}
	}
	if column >= width {
		return row + 1, 0
	}
	return row, column
}
