//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"time"
)

// A job is run this many times, or until it has taken this long.
const (
	mostRuns = 9
	enough   = time.Second
)

// once has a worker run a job.
func (b bench) once(j job) (got reading, err error) {
	self, err := os.Executable()
	if err != nil {
		return got, err
	}
	order, err := json.Marshal(j)
	if err != nil {
		return got, err
	}
	var said bytes.Buffer
	cmd := exec.Command(self)
	cmd.Stdin = bytes.NewReader(order)
	cmd.Stderr = &said
	// Python keeps its bytecode, as for an installed package, but not in the peer's own folder.
	cmd.Env = append(os.Environ(), workerSwitch+"=1", "PYTHONDONTWRITEBYTECODE=", "PYTHONPYCACHEPREFIX="+b.path("bytecode"))
	if j.Cores != 0 {
		cmd.Env = append(cmd.Env, "GOMAXPROCS="+strconv.Itoa(j.Cores))
	}
	output, err := cmd.Output()
	if err != nil {
		return got, fmt.Errorf("%w: %s", err, bytes.TrimSpace(said.Bytes()))
	}
	err = json.Unmarshal(output, &got)
	return got, err
}

// readings are several runs of one job.
type readings []reading

// repeat runs each job in turn, several times.
func (b bench) repeat(first, second job) (_, _ readings, err error) {
	firsts, err := b.runs(first)
	if err != nil {
		return nil, nil, err
	}
	seconds, err := b.runs(second)
	return firsts, seconds, err
}

// runs does not measure a job again for a second table: one takes icepool many seconds.
func (b bench) runs(j job) (readings, error) {
	key := fmt.Sprint(j)
	all, done := b.taken[key]
	if done {
		return all, nil
	}
	for began := time.Now(); len(all) < mostRuns && time.Since(began) < enough; {
		got, err := b.once(j)
		if err != nil {
			return nil, err
		}
		all = append(all, got)
	}
	b.taken[key] = all
	return all, nil
}

func (all readings) median(of func(reading) time.Duration) time.Duration {
	times := make([]time.Duration, len(all))
	for i, r := range all {
		times[i] = of(r)
	}
	slices.Sort(times)
	return (times[len(times)/2] + times[(len(times)-1)/2]) / 2
}

func (all readings) cpu() time.Duration {
	return all.median(func(r reading) time.Duration { return r.CPU })
}

func (all readings) wall() time.Duration {
	return all.median(func(r reading) time.Duration { return r.Wall })
}

// beside sets houserule's runs beside another time.
func (all readings) beside(theirs time.Duration) result {
	got := result{ours: all.cpu(), theirs: theirs}
	for _, r := range all {
		got.peak = max(got.peak, r.Peak)
	}
	return got
}
