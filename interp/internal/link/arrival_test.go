package link_test

import (
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/houserule/houserule/interp/internal/link"
	"github.com/houserule/houserule/lang"
)

const cleanTable = `  | spell | level | bonus | note |
  | Bigby's Hand | 5 | -5% | It grips {d4 + 1} foes. |
  | Web | 2 | 0% |  |
`

const cleanDice = `  | d6 | effect |
  | 1-3 | 10 rats appear. |
  | 4-6 | Fog rises. |
`

const clean = `# A small game.
ruleset small "A caster's lot"
ruling tie = "half level" in ["half level", "free"]

table spells
` + cleanTable + `
table mishaps
` + cleanDice + `
kind caster
  has level = 1 in -1..20

action cast by caster
  takes spell in spells
  gives hurt
  # What it costs.
  rule hurt = 2d6kh1 - 1 when tie == "free"
    otherwise max(0,
      level - 2)
  rule tell when hurt > 0
    say "{name} can't stand {"it" when hurt > 3 otherwise "much"}."
    do cast "Web" level-1 times
`

func replacing(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }

func matching(pattern, with string) func(string) string {
	return func(text string) string { return regexp.MustCompile(pattern).ReplaceAllString(text, with) }
}

func utf16(order unicode.Endianness) func(string) string {
	return func(text string) string {
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
		return encoded
	}
}

func flattened(t *testing.T, path, data string) string {
	t.Helper()
	source, err := lang.Decode(path, []byte(data))
	if err != nil {
		t.Fatal(err)
	}
	tree, err := link.Load(source, link.Finder{})
	if err != nil {
		t.Fatal(err)
	}
	merged(t, tree)
	return tree.Flatten()
}

func TestFilesAsTheyArrive(t *testing.T) {
	const sheet = "spell\tlevel\tbonus\tnote\nBigby's Hand\t5\t-5%\tIt grips {d4 + 1} foes.\nWeb\t2\t0%\t\n"
	want := flattened(t, "small.rules", clean)
	for name, damage := range map[string]func(string) string{
		"CRLF":                replacing("\n", "\r\n"),
		"CR":                  replacing("\n", "\r"),
		"BOM":                 func(text string) string { return "\uFEFF" + text },
		"UTF-16 LE":           utf16(unicode.LittleEndian),
		"UTF-16 BE":           utf16(unicode.BigEndian),
		"no indentation":      matching(`(?m)^ +`, ""),
		"no blank lines":      replacing("\n\n", "\n"),
		"no last newline":     strings.TrimSpace,
		"doubled spaces":      replacing(" ", "  "),
		"doubled lines":       matching(`(?m)^( *[^# ].*)\n`, "$1\n\n"),
		"trailing spaces":     replacing("\n", " \t\n"),
		"tabs to indent":      replacing("\n    ", "\n\t\t", "\n  ", "\n\t"),
		"tabs for spaces":     replacing(" ", "\t"),
		"no-break spaces":     replacing(" ", "\u00a0"),
		"curly quotes":        replacing(` "`, " “", `["`, "[“", `{"`, "{“", `"`, "”", "'", "’"),
		"en dashes":           replacing("-", "–"),
		"minus signs":         replacing("-", "−"),
		"capital keywords":    replacing("rule", "RULE", "table", "Table", "when", "WHEN", "otherwise", "Otherwise", "say", "Say", " in ", " IN ", "d6kh", "D6KH"),
		"chat fences":         func(text string) string { return "```\n" + text + "```\n" },
		"spreadsheet":         replacing(cleanTable, sheet),
		"trimmed spreadsheet": replacing(cleanTable, strings.ReplaceAll(sheet, "\t\n", "\n")),
		"lined-up tabs":       replacing(cleanDice, "d6\t\teffect\n1-3\t10 rats appear.\n4-6\t\t\tFog rises.\n"),
		"Markdown":            replacing(cleanDice, "**d6** | **effect**\n:-:|---\n1-3 | 10 rats appear.\n4-6 | Fog rises.\n"),
		"MediaWiki":           replacing(cleanDice, "{| class=\"wikitable\"\n|+ Mishaps\n! d6 !! effect\n|-\n|1-3 || 10 rats appear.\n|-\n| 4-6\n| Fog rises.\n|}\n"),
		"Jira":                replacing("| d6 | effect |", "||d6||effect||"),
		"DokuWiki":            replacing("| d6 | effect |", "^ d6 ^ effect ^"),
		"rulebook":            replacing(cleanDice, "d6 effect\n1–3 10 rats appear.\n4–6 Fog rises.\n"),
	} {
		t.Run(name, func(t *testing.T) {
			damaged := damage(clean)
			if damaged == clean {
				t.Fatal("nothing was damaged")
			}
			if got := flattened(t, "small.rules.txt", damaged); got != want {
				t.Errorf("got\n%s", got)
			}
			source, _ := lang.Decode("small.rules", []byte(damaged))
			tidied, err := lang.Format(source)
			if err != nil || flattened(t, "small.rules", tidied) != want {
				t.Errorf("formatted to\n%s%v", tidied, err)
			}
		})
	}
}

func TestLetterCaseChangesNothing(t *testing.T) {
	if differences := link.Diff(merged(t, load(t, clean, nil)), merged(t, load(t, strings.ToUpper(clean), nil))); len(differences) > 0 {
		t.Errorf("got %v", differences)
	}
}
