package host

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/houserule/houserule/repl/render"
)

// A page talks to a Host as the real one does.
type page struct {
	*testing.T
	host     *Host
	messages chan message
	replies  []string // to the queries, in turn; then it presses Stop
	queries  []query
	helpers  int
}

func newPage(t *testing.T, files map[string]string) *page {
	p := &page{T: t, messages: make(chan message, 100)}
	p.host = New(func(text []byte) {
		var m message
		if err := json.Unmarshal(text, &m); err != nil {
			t.Error(err)
		}
		p.messages <- m
	})
	p.keep(files)
	return p
}

func (p *page) send(r map[string]any) {
	text, err := json.Marshal(r)
	if err != nil {
		p.Fatal(err)
	}
	p.host.Receive(text)
}

func (p *page) keep(files map[string]string) { p.send(map[string]any{"op": "files", "files": files}) }

type input = map[string]any

func call[Out any](p *page, op string, in input) (out Out, failed string) {
	p.send(map[string]any{"op": op, "input": in, "helpers": p.helpers})
	for {
		switch m := <-p.messages; {
		case m.Failed != nil:
			return out, textOf(m.Failed.Blocks)
		case m.Done != nil:
			if err := json.Unmarshal(m.Done, &out); err != nil {
				p.Fatal(err)
			}
			return out, ""
		case m.Query != nil && len(p.replies) > 0:
			p.queries = append(p.queries, *m.Query)
			p.send(map[string]any{"op": "reply", "reply": p.replies[0]})
			p.replies = p.replies[1:]
		case m.Query != nil:
			p.send(map[string]any{"op": "stop"})
		}
	}
}

func must[Out any](p *page, op string, in input) Out {
	p.Helper()
	out, failed := call[Out](p, op, in)
	if failed != "" {
		p.Fatalf("%s %v: %s", op, in, failed)
	}
	return out
}

func textOf(blocks []render.Block) string {
	var words []string
	for _, b := range blocks {
		words = slices.Concat(words, b.Texts, b.Header)
		for _, cell := range slices.Concat(b.Rows...) {
			words = append(words, cell.Text)
		}
		words = append(words, textOf(b.Inner))
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

func (p *page) wants(got, want string) {
	p.Helper()
	if !strings.Contains(got, want) {
		p.Errorf("got %q, want it to have %q", got, want)
	}
}

const luck = "ruleset luck\nvalue target = %d\nkind hero\n  has gold = 0\naction gamble by hero\n  gives wins\n  rule wins = d20 >= target\n  rule pay when wins\n    set gold += 1\n"

func TestAnAnswerHasBlocksAndAChart(t *testing.T) {
	p := newPage(t, nil)
	got := must[shown](p, "ask", input{"line": "odds 2d2"})
	p.wants(textOf(got.Blocks), "2 25% 100% 3 50% 75% 4 25% 25% exact")
	c := got.Charts[0]
	p.wants(fmt.Sprint(c.Labels, c.Series[0].Texts, c.AtLeast.Texts), "[2 3 4] [25% 50% 25%] [100% 75% 25%]")
	p.wants(must[downloads](p, "export", input{"name": "odds.csv"})[0].Text, "\uFEFFresult,value,chance,mean,method")
}

func TestAnErrorPointsAtItsWord(t *testing.T) {
	p := newPage(t, nil)
	got := must[shown](p, "ask", input{"line": `odds "é界" == nobody + 1`})
	if texts := got.Blocks[1].Inner[0].Texts; !got.IsError || texts[1] != "nobody" {
		t.Errorf("got %q", texts)
	}
}

func TestAskKeepsNothingAndSaysSo(t *testing.T) {
	p := newPage(t, map[string]string{"luck.rules": fmt.Sprintf(luck, 11)})
	p.wants(textOf(must[shown](p, "ask", input{"ruleset": "luck.rules", "line": "new hero Ann"}).Blocks), "Nothing is kept here")
	p.wants(textOf(must[shown](p, "ask", input{"ruleset": "luck.rules", "line": "show Ann"}).Blocks), "nobody called Ann")
	p.wants(textOf(must[shown](p, "ask", input{"ruleset": "luck.rules", "line": "save a.json"}).Blocks), "cannot be saved")
}

func TestAReceivedRulesetExtendsOnlyWhatCameWithIt(t *testing.T) {
	p := newPage(t, map[string]string{
		"luck.rules":            fmt.Sprintf(luck, 11),
		"received-1/luck.rules": fmt.Sprintf(luck, 16),
		"received-1/more.rules": "extends luck\n",
	})
	got := must[shown](p, "ask", input{"ruleset": "received-1/more.rules", "line": "odds wins after gamble"})
	p.wants(textOf(got.Blocks), "wins 25%")
	p.wants(fmt.Sprint(got.Uses), "[received-1/luck.rules received-1/more.rules]")
}

func TestAPinHasBeforeBesideAfter(t *testing.T) {
	before := fmt.Sprintf(luck, 11)
	p := newPage(t, map[string]string{"luck.rules": before})
	in := input{"ruleset": "luck.rules", "line": "odds wins after gamble", "before": before}
	if must[comparison](p, "compare", in).HasMoved {
		t.Error("it moved with no edit")
	}
	p.keep(map[string]string{"luck.rules": fmt.Sprintf(luck, 16)})
	got := must[comparison](p, "compare", in)
	p.wants(textOf(got.Blocks), "before after difference wins 50% 25% -25 pts")
	p.wants(fmt.Sprint(got.Charts[0].Before[0].Texts, got.Charts[0].Series[0].Texts), "[50% 50%] [75% 25%]")
	p.keep(map[string]string{"luck.rules": "value = "})
	if !must[comparison](p, "compare", in).IsBroken {
		t.Error("the mistake went unseen")
	}
}

func TestAGameIsWholeAfterEachCommand(t *testing.T) {
	files := map[string]string{"received-1/luck.rules": fmt.Sprintf(luck, 11)}
	const name = "received-1/night.json"
	play := func(p *page, line string) table {
		return must[table](p, "play", input{"ruleset": "received-1/luck.rules", "campaign": name, "line": line})
	}
	p := newPage(t, files)
	if saved := play(p, "").Saved; len(saved) > 0 {
		t.Errorf("it saved %v before any play", saved)
	}
	play(p, "new hero Ann")
	play(p, "dice 20; gamble")
	files[name] = play(p, "dice 20; gamble").Saved[name]
	p.wants(files[name], `"file": "luck.rules"`)

	p = newPage(t, files)
	p.wants(fmt.Sprint(play(p, "").Cards[0].Fields), "gold 2")
	p.wants(fmt.Sprint(play(p, "undo").Cards[0].Fields), "gold 1")
}

func TestRealDiceAreAskedForAndStopKeepsTheGame(t *testing.T) {
	p := newPage(t, map[string]string{"luck.rules": fmt.Sprintf(luck, 11)})
	in := input{"ruleset": "luck.rules", "campaign": "night.json", "realDice": true, "line": "new hero Ann; gamble"}
	p.replies = []string{"25", "12"}
	p.wants(fmt.Sprint(must[table](p, "play", in).Cards[0].Fields), "gold 1")
	if want := "A d20 shows 1 to 20, not 25."; p.queries[1].Lead != want {
		t.Errorf("got %q, want %q", p.queries[1].Lead, want)
	}
	in["line"] = "gamble 2 times"
	p.replies = []string{"20"}
	stopped := must[table](p, "play", in)
	p.wants(fmt.Sprint(stopped.Shown.IsStopped, stopped.Cards[0].Fields), "true [[gold 1]]")
}

func TestACampaignFromAComputerFindsItsRules(t *testing.T) {
	p := newPage(t, map[string]string{
		"luck.rules": fmt.Sprintf(luck, 11),
		"night.json": `{"format": "houserule campaign", "version": 3, "ruleset": {"name": "luck", "file": "../rules/luck.rules"}}`,
	})
	if got := must[table](p, "play", input{"campaign": "night.json"}).Ruleset; got != "luck.rules" {
		t.Errorf("it plays %s", got)
	}
}

func TestPasting(t *testing.T) {
	const rows = "  | d6  | sky  |\n  | 1-3 | Fog  |\n  | 4-6 | Rain |\n"
	const tabs = "d6\tsky\n1-3\tFog\n4-6\tRain\n"
	for _, c := range []struct {
		in   input
		want string
	}{
		{input{"text": tabs}, "table pasted\n" + rows},
		{input{"text": tabs, "before": "table weather\n"}, rows},
		{input{"text": tabs, "before": "value a = 1", "after": "\ntable pasted\n"}, "\ntable pasted_2\n" + rows},
		{input{"cells": [][]string{{"d6", "sky"}, {"1-3", " Fog\n"}, {"4-6", "Rain"}}}, "table pasted\n" + rows},
		{input{"text": "kind hero\n\thas hp = 3\n"}, ""},
		{input{"text": "one\tline"}, ""},
	} {
		if got := must[string](newPage(t, nil), "paste", c.in); got != c.want {
			t.Errorf("%v:\n got %q\nwant %q", c.in, got, c.want)
		}
	}
}

func TestNewFilesLoadAndSayNothingOfTheShell(t *testing.T) {
	for _, parent := range []string{"", "risky-magic"} {
		p := newPage(t, nil)
		text := must[string](p, "start", input{"ruleset": parent, "name": "mine"})
		if strings.Contains(text, "houserule") || strings.Contains(text, ":\n\n") {
			t.Errorf("it starts as:\n%s", text)
		}
		p.keep(map[string]string{"mine.rules": text})
		p.wants(textOf(must[shown](p, "ask", input{"ruleset": "mine.rules", "line": "test"}).Blocks), "passed")
	}
}

func TestOpeningFiles(t *testing.T) {
	for _, c := range []struct{ name, data, want string }{
		{"a.rules.txt", "\xff\xfev\x00a\x00l\x00", "a.rules val"},
		{"a.rules", "PK\x03\x04", "not plain text"},
		{"a.json", `{"format": "houserule campaign", "version": 3, "ruleset": {"name": "a", "file": "a.rules"}}`, "a.json {"},
		{"a.json", `{"format": "houserule campaign", "vers`, "a.json is damaged"},
	} {
		p := newPage(t, nil)
		got, failed := call[inspection](p, "inspect", input{"name": c.name, "data": []byte(c.data)})
		p.wants(got.Name+" "+got.Text+failed, c.want)
	}
}

const wager = "ruleset wager\naction bet\n  gives won\n  rule first = d6\n  rule again = choose([no, yes], no)\n  rule won = d6 when again otherwise first\n"

func TestAChoiceIsPutToThePlayers(t *testing.T) {
	p := newPage(t, map[string]string{"wager.rules": wager})
	p.replies = []string{"1"}
	got := must[table](p, "play", input{"ruleset": "wager.rules", "campaign": "night.json", "line": "dice 2 5; bet"})
	p.wants(fmt.Sprint(p.queries[0].Options, p.queries[0].Usual), "[no yes] 0")
	p.wants(textOf(got.Shown.Blocks), "won 5")
}

// Rolling again on 1 to 3 gives (3 * 3.5 + 4 + 5 + 6) / 6.
func TestAdviceIsSetApart(t *testing.T) {
	p := newPage(t, map[string]string{"wager.rules": wager})
	got := must[shown](p, "ask", input{"ruleset": "wager.rules", "line": "most won after bet"})
	p.wants(textOf(got.Blocks), "mean 4.25")
	if advice := textOf(got.Advice); !strings.Contains(advice, "again") || strings.Contains(textOf(got.Blocks), advice) {
		t.Errorf("the advice is %q, beside %q", advice, textOf(got.Blocks))
	}
}
