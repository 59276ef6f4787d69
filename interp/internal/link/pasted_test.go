package link_test

import (
	"strings"
	"testing"

	"github.com/houserule/houserule/interp/internal/link"
	"github.com/houserule/houserule/lang"
)

// Each pasted form must mean the same as its plain table, and still do so after fmt and flatten.
func TestPastedTablesSurviveTheTools(t *testing.T) {
	for pasted, plain := range map[string]string{
		"name,hp,note\n\"Rat, giant\",5,\"a|b\n\n# c\"": `| name | hp | note |` + "\n" + `| Rat, giant | 5 | a\|b # c |`,
		"name;hp\nImp;0,5":                             "| name | hp |\n| Imp | 0.5 |",
		"Omens:\n- Crows\n# c\n- {d4} bells":           "|  | Omens |\n| 1 | Crows |\n| 2 | {d4} bells |",
		"Crows\nFog":                                   "|  | result |\n| 1 | Crows |\n| 2 | Fog |",
		"| | |\n|-|-|\n| Helm | 15 |\n| Mail | 40 |":   "|  | result |\n| Helm | 15 |\n| Mail | 40 |",
		"| Gear |\n| k | a | b |\n| x | 1 | |\n^gear":  "| k | a | b |\n| x | 1 | |",
		"| d2 | a | d2 | a |\n| 1 | x | 2 | [[y|z]] |": "| d2 | a |\n| 1 | x |\n| 2 | z |",
		"| k | 1 | 2 |\n|-|-|-|\n| x | 4 | 8 |":        "| **k** | **1** | **2** |\n| x | 4 | 8 |",
		"| k | a |\n| **x** | \\*y\\* &amp;lt; |":      "| k | a |\n| x | \\*y\\* &amp;lt; |",
	} {
		want := flattened(t, "t.rules", "table t\n"+plain)
		tidied, err := lang.Format(lang.NewSource("t.rules", "table t\n"+pasted))
		if err != nil {
			t.Fatalf("%q: %v", pasted, err)
		}
		for _, text := range []string{"table t\n" + pasted, tidied, want} {
			if got := flattened(t, "t.rules", text); got != want {
				t.Errorf("%q flattens to\n%s\nwant\n%s", text, got, want)
			}
		}
		for word := range strings.FieldsFuncSeq(pasted, func(r rune) bool { return strings.ContainsRune("|- \n", r) }) {
			if !strings.Contains(tidied, word) {
				t.Errorf("fmt lost %q from %q", word, pasted)
			}
		}
	}
}

func TestChangeFindsRowsThatDifferBySignOrComma(t *testing.T) {
	const arms = "table arms\narm,cost\nSword +1,1\nSword -1,2\n\"Sword, long\",3\n\"Sword, short\",4\n"
	changed := arms + "change arms\narm;cost\nSword -1;20\nSword, short;40\nSword;50\n"
	var got []string
	for _, d := range link.Diff(merged(t, load(t, arms, nil)), merged(t, load(t, changed, nil))) {
		got = append(got, d.What+" "+string(d.Change))
	}
	want := "cost of Sword -1 in arms changed; cost of Sword, short in arms changed; row Sword in arms added"
	if strings.Join(got, "; ") != want {
		t.Errorf("got %q", got)
	}
}
