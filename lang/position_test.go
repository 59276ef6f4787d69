package lang

import (
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestPositionsAreThoseOfTheSavedFile(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("\r\nvalue a = \"🎲\" && 1")
	for saved, want := range map[string][4]int{ // line, column, and the two ends in UTF-16
		"value a = 1 && 1":                  {1, 13, 12, 14},
		"\ufeffvalue a = 1 && 1":            {1, 13, 12, 14},
		"#\r\n#\r\nvalue a = 1 && 1\r\n":    {3, 13, 12, 14},
		"#\r#\rvalue a = 1 && 1":            {3, 13, 12, 14},
		"#\r\r\nvalue a = 1 && 1\r\r\n":     {3, 13, 12, 14},
		"#\u2028value a = 1 && 1":           {1, 15, 14, 16},
		"# e\u0301\nvalue e\u0301 = 1 && 1": {2, 14, 13, 15},
		utf16:                               {2, 15, 15, 17},
	} {
		source, err := Decode("f.rules", []byte(saved))
		if err != nil {
			t.Fatal(err)
		}
		_, errs := Parse(source)
		at := errs[0].Span.Position()
		start, end := at.UTF16()
		if got := [4]int{at.Line, at.Column, start, end}; got != want || at.Width != 2 {
			t.Errorf("%q: got %v and width %d, want %v", saved, got, at.Width, want)
		}
	}
}
