//go:build unix

package main

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
)

// mostMemory is the target for every peak, in bytes.
const mostMemory = 200e6

// A group is one table. Each row sets houserule's time beside another.
type group struct {
	name, title  string
	ours, theirs string // the headings of the two times
	peer         *peer  // nil if it needs none
	// ceiling is set if the ratio is ours to theirs, and a target is the most that it may be.
	ceiling bool
	rows    []row
}

type row struct {
	name    string
	target  float64 // 0 if the row is only for information
	measure func(bench) (result, error)
}

type result struct {
	ours, theirs time.Duration
	peak         int64 // houserule's, in bytes; 0 if it was not measured
	estimated    bool  // an exact question was answered by sampling
}

// report prints each row as it is measured, and says whether every answer agreed.
func (b bench) report(groups []group, out io.Writer) bool {
	var missed, failed []string
	measured := 0
	for _, g := range groups {
		fmt.Fprintf(out, "### %s (`%s`)\n\n", g.title, g.name)
		if g.peer != nil && !g.peer.installed(b) {
			fmt.Fprintf(out, "Skipped: %s is not installed.\n\n", g.peer.name)
			continue
		}
		fmt.Fprintf(out, "| Name | %s | %s | Ratio | Target | Peak memory | Verdict |\n|---|--:|--:|--:|--:|--:|---|\n", g.ours, g.theirs)
		for _, r := range g.rows {
			got, err := r.measure(b)
			if err != nil {
				failed = append(failed, fmt.Sprintf("%s/%s: %v", g.name, r.name, err))
				fmt.Fprintf(out, "| %s | | | | | | **failed** |\n", r.name)
				continue
			}
			line, met := g.line(r, got)
			fmt.Fprintln(out, line)
			measured++
			if !met {
				missed = append(missed, g.name+"/"+r.name)
			}
		}
		fmt.Fprintln(out)
	}
	fmt.Fprintf(out, "Rows measured: %d. Targets missed: %s.\n", measured, listOrNone(missed))
	for _, failure := range failed {
		fmt.Fprintf(out, "\nFailed: %s\n", failure)
	}
	return failed == nil
}

// line is a row of the table, and whether it met every target.
func (g group) line(r row, got result) (text string, met bool) {
	ratio, bound := float64(got.theirs)/float64(got.ours), "≥"
	short := ratio < r.target
	if g.ceiling {
		ratio = 1 / ratio
		bound = "≤"
		short = ratio > r.target
	}
	var faults []string
	target := ""
	peak := ""
	verdict := ""
	if r.target != 0 {
		target = fmt.Sprintf("%s %g×", bound, r.target)
		verdict = "met"
		if short {
			faults = append(faults, "too slow")
		}
	}
	if got.estimated {
		faults = append(faults, "an estimate")
	}
	if got.peak != 0 {
		peak = fmt.Sprintf("%.0f MB", float64(got.peak)/1e6)
	}
	if got.peak > mostMemory {
		faults = append(faults, "too much memory")
	}
	if faults != nil {
		verdict = "**missed**: " + strings.Join(faults, ", ")
	}
	return fmt.Sprintf("| %s | %s ms | %s ms | %s× | %s | %s | %s |", r.name,
		figure(1000*got.ours.Seconds()), figure(1000*got.theirs.Seconds()), figure(ratio), target, peak, verdict), faults == nil
}

// figure writes about three digits, with no exponent.
func figure(x float64) string {
	places := 2
	for limit := 10.0; places > 0 && x >= limit; limit *= 10 {
		places--
	}
	return strconv.FormatFloat(x, 'f', places, 64)
}

func listOrNone(names []string) string {
	if names == nil {
		return "none"
	}
	return strings.Join(names, ", ")
}
