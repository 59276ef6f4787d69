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

	"github.com/houserule/houserule/interp/guide"
)

// The prompt as a whole is tested through a pseudo-terminal, in cmd/houserule.

func TestPastedTextIsNotKeys(t *testing.T) {
	for typed, want := range map[string]string{
		"ca\t":           "ca\t",
		"\t\troll\td6\r": " roll d6\r",
		"1\x00+1\r\n":    "1+1\n",
		"\x1b[A\x03":     "\x1b[A\x03",
		pasteStart + "a\t\r\n\x03\x1bé" + pasteEnd + "\t": "a \né\t",
	} {
		if got := string(tidyKeys([]byte(typed))); got != want {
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
		after, listed := advance(c.before, func(string) guide.Completion { return guide.Completion{Start: 2, Choices: c.choices} })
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
