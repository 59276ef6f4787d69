//go:build unix

package main

import (
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/houserule/houserule/repl/render"
)

// A peer is another tool, which the user has installed or not.
type peer struct {
	name      string
	installed func(bench) bool
}

var (
	icepool = &peer{"icepool", func(b bench) bool {
		_, err := b.once(job{Program: []string{"python3", "-c", "import icepool"}})
		return err == nil
	}}
	dicelab = onPath("dicelab")
	webppl  = onPath("webppl")
)

func onPath(name string) *peer {
	return &peer{name, func(bench) bool {
		_, err := exec.LookPath(name)
		return err == nil
	}}
}

var (
	bigSum    = question{"1000d6", "", "odds 1000d6"}
	abilities = question{"4d6kh3", "", "odds 4d6kh3"}
	cast      = question{"cast", "risky-magic", "odds cast fireball level=5 int=16"}
)

const (
	diceSamples = 2_000_000
	castSamples = 200_000
)

func groups() []group {
	var whole, inside, printing, wide []row
	for _, w := range workloads {
		whole = append(whole, row{w.name, w.whole, w.againstIcepool("workloads")})
		inside = append(inside, row{w.name, w.inside, w.inProcess})
	}
	for _, q := range []question{sweep, bigSum} {
		for _, format := range []render.Format{render.Text, render.JSON, render.CSV, render.Markdown} {
			printing = append(printing, row{q.name + "_" + string(format), 10, q.printed(format)})
		}
	}
	for _, q := range wideQuestions {
		wide = append(wide, row{q.name, 1, q.againstIcepool("wide")})
	}
	return []group{
		{"whole", "The eight workloads, whole process", "houserule", "icepool", icepool, false, whole},
		{"inside", "The eight workloads, in process", "houserule", "icepool", icepool, false, inside},
		{"dicelab", "1000d6 exactly, and 2,000,000 samples of 4d6kh3 on one core", "houserule", "dicelab", dicelab, false, []row{
			{bigSum.name, 5, calculated(render.Text)},
			{"1000d6_every_row", 0, calculated(render.CSV)},
			{abilities.name, 2, sampledDice},
		}},
		{"webppl", "200,000 samples of a cast on one core", "houserule", "webppl", webppl, false, []row{{cast.name, 2, sampledCast}}},
		{"cores", "200,000 samples of a cast, by the clock", "Two cores", "One core", nil, false, []row{{"two_cores", 1.8, twoCores}}},
		{"printing", "Printing against computing", "Printing", "Computing", nil, true, printing},
		{"startup", "Start-up", "houserule", "Empty Go program", nil, true, []row{
			{"spell-points", 10, startUp("spell-points")},
			{"risky-magic", 10, startUp("risky-magic")},
		}},
		{"wide", "Thirty more questions, whole process", "houserule", "icepool", icepool, false, wide},
	}
}

// houserule is the job of asking a question from the shell.
func (b bench) houserule(q question, format render.Format, flags ...string) job {
	program := append([]string{b.path("houserule"), "--format", string(format)}, flags...)
	if strings.HasSuffix(q.ruleset, ".rules") {
		program = append(program, b.path(q.ruleset))
	} else if q.ruleset != "" {
		program = append(program, q.ruleset)
	}
	return job{Program: append(program, q.command)}
}

func (b bench) icepool(module string, q question) job {
	return job{Program: []string{"python3", b.path("ask.py"), module, q.name}}
}

// ask is houserule's answer, untimed.
func (b bench) ask(q question, samples int) (ourAnswer, error) {
	var flags []string
	if samples > 0 {
		flags = []string{"--samples", strconv.Itoa(samples)}
	}
	got, err := b.once(b.houserule(q, render.JSON, flags...))
	if err != nil {
		return ourAnswer{}, err
	}
	return readOurs(got.Output)
}

func (q question) againstIcepool(module string) func(bench) (result, error) {
	return func(b bench) (result, error) {
		ours, theirs, err := b.repeat(b.houserule(q, render.JSON), b.icepool(module, q))
		if err != nil {
			return result{}, err
		}
		answer, err := readOurs(ours[0].Output)
		if err != nil {
			return result{}, err
		}
		want, _, err := readPeer(theirs)
		if err != nil {
			return result{}, err
		}
		got := ours.beside(theirs.cpu())
		got.estimated, err = answer.checkMeans(want.Means)
		return got, err
	}
}

func (q question) inProcess(b bench) (result, error) {
	got, answer, want, err := b.selfTimed(job{Ruleset: q.ruleset, Command: q.command}, b.icepool("workloads", q))
	if err != nil {
		return got, err
	}
	got.estimated, err = answer.checkMeans(want.Means)
	return got, err
}

func sampledCast(b bench) (result, error) {
	got, answer, want, err := b.selfTimed(
		job{Ruleset: cast.ruleset, Command: cast.command, Samples: castSamples, Cores: 1},
		job{Program: []string{"webppl", b.path("cast.wppl"), "--", "--samples", strconv.Itoa(castSamples)}})
	if err != nil {
		return got, err
	}
	return got, answer.checkOdds(want.Odds, castSamples)
}

// selfTimed sets the Go API beside a peer that times itself, and returns both answers.
func (b bench) selfTimed(api, other job) (got result, answer ourAnswer, want peerAnswer, err error) {
	ours, theirs, err := b.repeat(api, other)
	if err != nil {
		return got, answer, want, err
	}
	want, took, err := readPeer(theirs)
	if err != nil {
		return got, answer, want, err
	}
	answer, err = b.ask(question{ruleset: api.Ruleset, command: api.Command}, api.Samples)
	return ours.beside(took), answer, want, err
}

func calculated(format render.Format) func(bench) (result, error) {
	return func(b bench) (result, error) {
		return b.againstDicelab(bigSum, 0, b.houserule(bigSum, format),
			job{Program: []string{"dicelab", "--calc"}, Input: "sum(1000#d6)"})
	}
}

func sampledDice(b bench) (result, error) {
	samples := strconv.Itoa(diceSamples)
	ours := b.houserule(abilities, render.Text, "--samples", samples)
	ours.Cores = 1
	return b.againstDicelab(abilities, diceSamples, ours,
		job{Program: []string{"dicelab", "--eval", "-n", samples}, Input: "sum(high 3 4#d6)"})
}

func (b bench) againstDicelab(q question, samples int, shell, other job) (result, error) {
	ours, theirs, err := b.repeat(shell, other)
	if err != nil {
		return result{}, err
	}
	chances, err := readDicelab(theirs[0].Output)
	if err != nil {
		return result{}, err
	}
	answer, err := b.ask(q, samples)
	if err != nil {
		return result{}, err
	}
	return ours.beside(theirs.cpu()), answer.checkOdds(odds{q.name: chances}, samples)
}

func twoCores(b bench) (result, error) {
	on := func(cores int) job {
		return job{Ruleset: cast.ruleset, Command: cast.command, Samples: castSamples, Cores: cores}
	}
	two, one, err := b.repeat(on(2), on(1))
	if err != nil {
		return result{}, err
	}
	return result{ours: two.wall(), theirs: one.wall()}, nil
}

func (q question) printed(format render.Format) func(bench) (result, error) {
	return func(b bench) (result, error) {
		all, err := b.runs(job{Ruleset: q.ruleset, Command: q.command, Format: format})
		if err != nil {
			return result{}, err
		}
		return result{ours: all.median(func(r reading) time.Duration { return r.Printing }), theirs: all.cpu()}, nil
	}
}

func startUp(ruleset string) func(bench) (result, error) {
	return func(b bench) (result, error) {
		ours, empty, err := b.repeat(b.houserule(question{ruleset: ruleset, command: "1"}, render.Text), job{Program: []string{b.path("empty")}})
		if err != nil {
			return result{}, err
		}
		return ours.beside(empty.cpu()), nil
	}
}
