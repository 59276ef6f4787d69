//go:build unix

package main

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/houserule/houserule/interp"
)

func TestMain(m *testing.M) {
	if os.Getenv(workerSwitch) != "" {
		os.Exit(work())
	}
	os.Exit(m.Run())
}

func TestMeansMustAgree(t *testing.T) {
	const exact = `{"command":"new"}` + "\n" +
		`{"cases":[{"method":"exact","results":{"x":{"mean":3.5}}},{"method":"exact","results":{"x":{"mean":7}}}]}`
	const sampled = `{"cases":[{"method":"estimate","results":{"x":{"mean":3.51,"mean_margin":0.01}}}]}`
	for _, c := range []struct {
		output           string
		peer             []float64
		agree, estimated bool
	}{
		{exact, []float64{3.5, 7}, true, false},
		{exact, []float64{7, 3.5}, false, false},
		{exact, []float64{3.5, 7.000001}, false, false},
		{exact, []float64{3.5}, false, false},
		{sampled, []float64{3.5}, true, true},
		{sampled, []float64{3.6}, false, false},
	} {
		answer, err := readOurs([]byte(c.output))
		if err != nil {
			t.Fatal(err)
		}
		if estimated, err := answer.checkMeans(c.peer); (err == nil) != c.agree || estimated != c.estimated {
			t.Errorf("%s against %v: estimated %v, error %v", c.output, c.peer, estimated, err)
		}
	}
}

func TestOddsMustAgree(t *testing.T) {
	answer, err := readOurs([]byte(`{"cases":[{"results":{"d2":{"odds":[{"value":1,"chance":0.5},{"value":2,"chance":0.5}]}}}]}`))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		printed string
		samples int
		agree   bool
	}{
		{"1\t0.500000\t\n2\t0.500000\t\n", 0, true},
		{"1 0.51\n2 0.49\n", 0, false},
		{"1 0.51\n2 0.49\n", 10_000, true},
		{"1 0.51\n2 0.49\n", 1_000_000, false},
		{"1 0.5\n", 0, false},
		{"1 0.5\n2 0.5\n3 0.1\n", 0, false},
	} {
		chances, err := readDicelab([]byte(c.printed))
		if err != nil {
			t.Fatal(err)
		}
		if err := answer.checkOdds(odds{"d2": chances}, c.samples); (err == nil) != c.agree {
			t.Errorf("%q from %d samples: %v", c.printed, c.samples, err)
		}
	}
}

func TestReport(t *testing.T) {
	gives := func(r result, err error) func(bench) (result, error) {
		return func(bench) (result, error) { return r, err }
	}
	quick := gives(result{ours: time.Millisecond, theirs: 4 * time.Millisecond}, nil)
	all := []group{
		{name: "floor", rows: []row{
			{"quick", 4, quick},
			{"slow", 5, quick},
			{"heavy", 1, gives(result{time.Second, time.Second, 201e6, true}, nil)},
		}},
		{name: "ceiling", ceiling: true, rows: []row{{"under", 10, quick}, {"over", 0.2, quick}}},
		{name: "absent", peer: onPath("no-such-dice-tool"), rows: []row{{"never", 1, nil}}},
		{name: "broken", rows: []row{{"wrong", 1, gives(result{}, errors.New("they differ"))}}},
	}
	var out strings.Builder
	if !(bench{}).report(all[:3], &out) {
		t.Error("a missed target or a missing peer failed the run")
	}
	if (bench{}).report(all[3:], &out) {
		t.Error("a wrong answer passed")
	}
	for _, want := range []string{
		"| quick | 1.00 ms | 4.00 ms | 4.00× | ≥ 4× |  | met |",
		"| 201 MB | **missed**: an estimate, too much memory |",
		"Skipped: no-such-dice-tool is not installed.",
		"Targets missed: floor/slow, floor/heavy, ceiling/over.",
		"Failed: broken/wrong: they differ",
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in:\n%s", want, &out)
		}
	}
}

func TestChoose(t *testing.T) {
	chosen, err := choose(groups(), []string{"month", "startup"})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, g := range chosen {
		for _, r := range g.rows {
			got = append(got, g.name+"/"+r.name)
		}
	}
	if want := "whole/month inside/month startup/spell-points startup/risky-magic"; strings.Join(got, " ") != want {
		t.Errorf("chose %v, want %s", got, want)
	}
	if _, err := choose(groups(), []string{"mnth"}); err == nil {
		t.Error("an unknown name was accepted")
	}
}

func TestEveryQuestionHasItsPeerAndRuns(t *testing.T) {
	modules := map[string][]question{"wide": wideQuestions}
	for _, w := range workloads {
		modules["workloads"] = append(modules["workloads"], w.question)
	}
	for module, questions := range modules {
		script, err := files.ReadFile("files/" + module + ".py")
		if err != nil {
			t.Fatal(err)
		}
		for _, q := range questions {
			if !strings.Contains(string(script), "\ndef "+q.name+"(") {
				t.Errorf("%s.py has no function %s", module, q.name)
			}
			if err := sampleOnce(t, q); err != nil {
				t.Errorf("%s: %v", q.name, err)
			}
		}
	}
}

func sampleOnce(t *testing.T, q question) (err error) {
	var rules *interp.Ruleset
	if strings.HasSuffix(q.ruleset, ".rules") {
		q.ruleset = "files/" + q.ruleset
	}
	if q.ruleset != "" {
		rules, err = interp.Load(q.ruleset)
		if err != nil {
			return err
		}
	}
	session := interp.NewSession(rules, interp.Options{Samples: 1, Seed: new(uint64)})
	for _, command := range interp.Commands(q.command) {
		if _, err := session.Exec(t.Context(), command); err != nil {
			return err
		}
	}
	return nil
}

func TestWorker(t *testing.T) {
	var b bench
	got, err := b.once(job{Program: []string{"cat"}, Input: "3d6"})
	if err != nil || string(got.Output) != "3d6" || got.Peak == 0 {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := b.once(job{Command: "odds d0"}); err == nil {
		t.Error("a command that fails was measured")
	}
}
