package interp_test

import (
	"fmt"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/houserule/houserule/interp"
)

const outlineParent = `table hexes
  | hex | cost |
  | Eye | 1    |
kind witch
  # What spells are paid with.
  has mana = 4
`

const outlineFlawed = `extends witch
value twice(n) = 2 * n
value torn = 1 + * 2
action cast by witch
  takes hex in hexes
  gives price
  rule price = twice(hex.cost) + nowhere
  rule pay when self.mana > "x"
    set mana -= price
action again by witch
  rule volley = do cast hex="Eye"
  rule paid = volley.price
`

func TestOutlineBindsNamesDespiteErrors(t *testing.T) {
	outline := interp.OutlineOf("my.rules", outlineFlawed, fstest.MapFS{"witch.rules": {Data: []byte(outlineParent)}})
	var lines []int
	for _, err := range outline.Errors {
		lines = append(lines, err.Span.Position().Line)
	}
	if !slices.Equal(lines, []int{3, 7, 8}) {
		t.Errorf("the errors are %v", outline.Errors)
	}
	var got []string
	for _, use := range outline.Uses {
		declared := use.Means.Span.Position()
		got = append(got, fmt.Sprintf("%d %s: %s %s:%d", use.Span.Position().Line, use.Span.Text(), use.Means.Sort, declared.File, declared.Line))
		if use.Means.Name == "mana" && use.Means.Help != "What spells are paid with." {
			t.Errorf("the help of mana is %q", use.Means.Help)
		}
	}
	want := []string{
		"2 n: parameter my.rules:2", "4 witch: kind witch.rules:4", "5 hexes: table witch.rules:1", "6 price: rule my.rules:7",
		"7 twice: value my.rules:2", "7 hex: takes my.rules:5", "7 cost: column witch.rules:2", "8 mana: has witch.rules:6",
		"9 mana: has witch.rules:6", "9 price: rule my.rules:7", "10 witch: kind witch.rules:4", "11 cast: action my.rules:4",
		"11 hex: takes my.rules:5", "12 volley: rule my.rules:11", "12 price: rule my.rules:7",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the uses are\n%q, want\n%q", got, want)
	}
}

func TestOutlineOfAnyFile(t *testing.T) {
	if outline := interp.OutlineOf("my.rules", outlineFlawed, nil); len(outline.Errors) == 0 || len(outline.Uses) == 0 {
		t.Errorf("with no parent, the outline is %v", outline)
	}
	if outline := interp.OutlineOf("my.rules", "ruling spare = yes\n", nil); len(outline.Errors) > 0 || len(outline.Warnings) != 1 {
		t.Errorf("with an unused ruling, the outline is %v", outline)
	}
	for end := range len(outlineFlawed) { // as it is typed
		interp.OutlineOf("my.rules", outlineParent+outlineFlawed[len("extends witch"):max(end, len("extends witch"))], nil)
	}
}
