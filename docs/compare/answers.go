//go:build unix

package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"github.com/houserule/houserule/repl/render"
)

// Sampled figures may differ by this many standard errors.
const standardErrors = 6

// ourAnswer is the part of houserule's JSON that is checked.
type ourAnswer struct {
	Cases []struct {
		Method  string
		Results map[string]struct {
			Mean   float64
			Margin float64 `json:"mean_margin"`
			Odds   []struct {
				Value  json.RawMessage
				Chance float64
			}
		}
	}
}

// peerAnswer is what a peer's program prints: means, or else odds.
type peerAnswer struct {
	Seconds float64 // its own timing, which leaves out start-up
	Means   []float64
	Odds    odds
}

// odds give the chance of each value of each result.
type odds map[string]map[string]float64

func lastLine(output []byte) []byte {
	output = bytes.TrimSpace(output)
	return output[bytes.LastIndexByte(output, '\n')+1:]
}

// readJSON reads the last line that a program printed.
func readJSON[Answer any](output []byte) (a Answer, err error) {
	err = json.Unmarshal(lastLine(output), &a)
	return a, err
}

// readDicelab reads lines of a value and its chance.
func (q question) readDicelab(output []byte) (peerAnswer, error) {
	chances := map[string]float64{}
	for line := range strings.Lines(string(output)) {
		var value string
		var chance float64
		if _, err := fmt.Sscan(line, &value, &chance); err != nil {
			return peerAnswer{}, fmt.Errorf("dicelab printed %q: %w", line, err)
		}
		chances[value] = chance
	}
	return peerAnswer{Odds: odds{q.name: chances}}, nil
}

// check compares a peer's answer with houserule's, and says if ours is an estimate that was to be exact.
func (b bench) check(r row, printed []byte) (estimated bool, err error) {
	if r.read == nil {
		return false, nil
	}
	got, runErr := b.once(r.asked.fromShell(render.JSON))
	ours, ourErr := readJSON[ourAnswer](got.Output)
	want, theirErr := r.read(printed)
	if err := cmp.Or(runErr, ourErr, theirErr); err != nil {
		return false, err
	}
	if want.Odds != nil {
		return false, ours.checkOdds(want.Odds, r.asked.samples)
	}
	return ours.checkMeans(want.Means)
}

// checkMeans compares the mean of each case, in order. The question has one result.
func (a ourAnswer) checkMeans(want []float64) (estimated bool, err error) {
	if len(a.Cases) != len(want) {
		return false, fmt.Errorf("houserule has %d cases and the peer %d", len(a.Cases), len(want))
	}
	for i, c := range a.Cases {
		if len(c.Results) != 1 {
			return false, fmt.Errorf("case %d has %d results, not one", i+1, len(c.Results))
		}
		estimated = estimated || c.Method == "estimate"
		for _, got := range c.Results {
			const z95 = 1.96 // a margin, in standard errors
			if math.Abs(got.Mean-want[i]) > 1e-9*math.Abs(want[i])+1e-11+standardErrors*got.Margin/z95 {
				return false, fmt.Errorf("in case %d houserule has %v and the peer %v", i+1, got.Mean, want[i])
			}
		}
	}
	return estimated, nil
}

// checkOdds compares every chance of a lone case. Each side drew this many samples, or 0 if it calculated.
func (a ourAnswer) checkOdds(want odds, samples int) error {
	if len(a.Cases) != 1 || len(a.Cases[0].Results) != len(want) {
		return fmt.Errorf("houserule does not have one case with the peer's %d results", len(want))
	}
	for name, result := range a.Cases[0].Results {
		pairs := map[string][2]float64{}
		for value, chance := range want[name] {
			pairs[value] = [2]float64{0, chance}
		}
		for _, o := range result.Odds {
			value := strings.Trim(string(o.Value), `"`)
			pairs[value] = [2]float64{o.Chance, want[name][value]}
		}
		for value, pair := range pairs {
			slack := 1e-6 // dicelab prints six places
			if samples > 0 {
				slack += standardErrors * math.Sqrt((pair[0]+pair[1])/float64(samples))
			}
			if math.Abs(pair[0]-pair[1]) > slack {
				const differ = "that %s is %s, houserule has a chance of %v and the peer %v"
				return fmt.Errorf(differ, name, value, pair[0], pair[1])
			}
		}
	}
	return nil
}
