package repl

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/houserule/houserule/interp/answer"
)

// The prompt as a whole is tested through a pseudo-terminal, in cmd/houserule.

func TestPastedTextIsNotKeys(t *testing.T) {
	for typed, want := range map[string]string{
		"ca\t":           "ca\t",
		"\t\troll\td6\r": " roll d6\r",
		"1\x00+1\r\n":    "1+1\n",
		"\x1b[A\x03\x16": "\x10\x03",
		pasteStart + "\x1bd20\x1b[1m\x1b[D" + pasteEnd:    "d20",
		pasteStart + "a\t\r\n\x03\x1bé" + pasteEnd + "\t": "a \né\t",
	} {
		if got, _ := decodeKeys([]byte(typed)); string(got) != want {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
}

func TestAPasteMayArriveInPieces(t *testing.T) {
	in := io.MultiReader(strings.NewReader(pasteStart+"a"), iotest.OneByteReader(strings.NewReader("\t\rb\t"+pasteEnd)))
	got, err := io.ReadAll(&keys{ReadCloser: io.NopCloser(in)})
	if string(got) != "a \rb " || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

// slowly gives its pieces with a pause before each, as a typist would.
type slowly []string

func (s *slowly) Read(into []byte) (int, error) {
	if len(*s) == 0 {
		return 0, io.EOF
	}
	time.Sleep(2 * escapeTimeout)
	n := copy(into, (*s)[0])
	*s = (*s)[1:]
	return n, nil
}

func TestEscIsToldFromASequenceByThePauseAfterIt(t *testing.T) {
	for want, in := range map[string]io.Reader{
		"d20[D]O": &slowly{"\x1b", "d20", "\x1b", "[D]", "\x1b", "O"},
		"a\x01b":  iotest.OneByteReader(strings.NewReader("a\x1b[1~b")),
	} {
		got, err := io.ReadAll(&keys{ReadCloser: io.NopCloser(in)})
		if string(got) != want || err != nil {
			t.Errorf("got %q, %v, want %q", got, err, want)
		}
	}
}

func TestTheCursorIsPlacedByWritingUpToIt(t *testing.T) {
	for _, c := range []struct {
		line line
		want string
	}{
		{line{[]rune("火x"), 1}, "\r\x1b[J> 火x\r> 火"},
		{line{[]rune("火火"), 2}, "\r\x1b[J> 火火\r\n"},
		// The second 火 has only one column left, and so starts the next row.
		{line{[]rune("a火火abcd"), 0}, "\r\x1b[J> a火火abcd\r\n\r\x1b[2A> "},
		{line{[]rune("e\u0301e\u0301🐉"), 5}, "\r\x1b[J> e\u0301e\u0301🐉\r\n"},
	} {
		var screen strings.Builder
		d := display{out: &screen, width: func() int { return 6 }}
		d.draw("> ", c.line)
		if screen.String() != c.want {
			t.Errorf("got %q, want %q", screen.String(), c.want)
		}
	}
}

func TestTabTypesWhatIsCertain(t *testing.T) {
	for _, c := range []struct {
		before, after string
		choices       []string
		lists         bool
	}{
		{"x mi", "x Mira ", []string{"Mira"}, false},
		{"x le", "x level=", []string{"level="}, false},
		{"x s", "x soda ", []string{"soda bread", "Soda farl"}, false},
		{"x soda", "x soda ", []string{"soda bread", "Soda farl"}, false},
		{"x soda ", "x soda ", []string{"soda bread", "Soda farl"}, true},
		{"x ", "x ", []string{"a", "b"}, true},
		{"x q", "x q", nil, false},
	} {
		after, listed := advance(c.before, func(string) answer.Completion { return answer.Completion{Start: 2, Choices: c.choices} })
		if after != c.after || (listed != nil) != c.lists {
			t.Errorf("%q: got %q and %q", c.before, after, listed)
		}
	}
}

func TestColumnsFitTheWindow(t *testing.T) {
	if got, want := columns([]string{"a", "bb", "c"}, 9), "a   c\nbb\n\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	got := columns(slices.Repeat([]string{strings.Repeat("x", 50)}, 100), 15)
	if want := strings.Repeat(strings.Repeat("x", 13)+"…\n", 12) + "and 88 more\n\n"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestHistoryStaysShortAndPrivate(t *testing.T) {
	h := home(t.TempDir())
	for i := range 2*mostHistory + 1 {
		h.remember(nil, fmt.Sprint(i))
	}
	history := h.history()
	if len(history) != mostHistory || history[mostHistory-1] != "2000" || len(h.read(historyFile)) != mostHistory {
		t.Errorf("%d lines, ending %q", len(history), history[len(history)-1])
	}
	if info, err := os.Stat(h.path(historyFile)); err != nil || info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("got %v, %v", info, err)
	}
}
