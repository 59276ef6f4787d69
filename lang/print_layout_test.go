package lang_test

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/rulesets"
)

func TestFormat(t *testing.T) {
	for text, want := range map[string]string{
		"table t\n{|\n!k\n|-\n|=\n|-\n|1": "table t\n  | k |\n  |---|\n  | 1 |\n",
		"":                                "",
		"\n\n  value a = 1  # one \n\n\n\nvalue b = [\n1,\n# two\n2\n   ]":                              "value a = 1  # one\n\nvalue b = [\n  1,\n  # two\n  2\n]\n",
		"value a = 1\n# Help.\naction b\n# Why.\nrule c when d\nsay 1 when e\notherwise 2\nvalue f = 2": "value a = 1\n\n# Help.\naction b\n  # Why.\n  rule c when d\n    say 1 when e\n      otherwise 2\n\nvalue f = 2\n",
		"kind a\nhas b\n\t# has c\n\n# The end.":                                                        "kind a\n  has b\n  # has c\n\n# The end.\n",
		"test \"t\"\nset a = 1\n      expect a == 1":                                                    "test \"t\"\n  set a = 1\n  expect a == 1\n",
		"table t\nname\tnote\tn\n火の玉\ta|b\n# c\nx\t\t1":                                                 "table t\n  | name   | note | n |\n  | 火の玉 | a\\|b |   |\n  # c\n  | x      |      | 1 |\n",
		"table t\nd4|effect\n-|-\n1-4|Fog||":                                                            "table t\n  | d4  | effect |\n  |-----|--------|\n  | 1-4 | Fog    |\n",
		"table t\n{|\n|+ Odd\n!k!!v\n|-\n|-1\n# c\n|2\n|}":                                              "table t\n  # Odd\n  | k  | v |\n  # c\n  | -1 | 2 |\n",
		"table t\nd6 effect\n1 - 3 -1 to hit\n4, 5 2d6 rats\n6 7":                                       "table t\n  | d6    | effect    |\n  | 1 - 3 | -1 to hit |\n  | 4, 5  | 2d6 rats  |\n  | 6     | 7         |\n",
	} {
		for _, input := range []string{text, want} {
			if got, err := lang.Format(lang.NewSource("t.rules", input)); err != nil || got != want {
				t.Errorf("%q:\n got %q, %v\nwant %q", input, got, err, want)
			}
		}
	}
}

func TestBrokenFileIsRefused(t *testing.T) {
	if got, err := lang.Format(lang.NewSource("t.rules", "  value a = 1\nvalue b = (")); got != "" || err == nil || !strings.HasPrefix(err.Error(), "t.rules:2:") {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestBundledRulesetsAreFormatted(t *testing.T) {
	for _, name := range rulesets.Names() {
		data, err := fs.ReadFile(rulesets.Files, name+".rules")
		if err != nil {
			t.Fatal(err)
		}
		if got, err := lang.Format(lang.NewSource(name, string(data))); err != nil || got != string(data) {
			t.Errorf("%s needs `houserule fmt` (error: %v)", name, err)
		}
	}
}
