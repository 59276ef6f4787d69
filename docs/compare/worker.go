//go:build unix

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/houserule/houserule/interp"
	"github.com/houserule/houserule/repl/render"
)

// Each measurement is taken by a fresh copy of this program. So no cache is
// warm, and a child, whose peak memory starts at its parent's, has a small parent.
const workerSwitch = "HOUSERULE_COMPARE_WORKER"

// A job is a program to run, or with no Program a command to give the Go API.
type job struct {
	Program []string
	Input   string

	Ruleset, Command string
	Samples          int
	Format           render.Format // if set, the answer is printed too

	Cores int // 0 for all
}

// A reading is what one run of a job cost.
type reading struct {
	CPU, Wall, Printing time.Duration
	Peak                int64
	Output              []byte
}

func answerJob() error {
	var j job
	if err := json.NewDecoder(os.Stdin).Decode(&j); err != nil {
		return err
	}
	take := j.inProcess
	if j.Program != nil {
		take = j.wholeProcess
	}
	got, err := take()
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(got)
}

func (j job) wholeProcess() (reading, error) {
	cmd := exec.Command(j.Program[0], j.Program[1:]...)
	cmd.Stdin = strings.NewReader(j.Input)
	cmd.Stderr = os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return reading{}, fmt.Errorf("%s: %w: %.1000s", j.Program[0], err, lastLine(output))
	}
	usage := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	unit := 1024.0
	if runtime.GOOS == "darwin" {
		unit = 1
	}
	return reading{CPU: cpuOf(usage), Peak: int64(unit * float64(usage.Maxrss)), Output: output}, nil
}

func (j job) inProcess() (got reading, err error) {
	var rules *interp.Ruleset
	if j.Ruleset != "" {
		rules, err = interp.Load(j.Ruleset)
		if err != nil {
			return got, err
		}
	}
	// The parser is built on first use, which is our counterpart of Python's import.
	ctx := context.Background()
	if _, err := interp.NewSession(nil, interp.Options{}).Exec(ctx, "odds 1"); err != nil {
		return got, err
	}
	session := interp.NewSession(rules, interp.Options{Samples: j.Samples})
	runtime.GC()

	began := time.Now()
	before := cpuSoFar()
	answer, err := session.Exec(ctx, j.Command)
	got.CPU = cpuSoFar() - before
	got.Wall = time.Since(began)
	if err != nil || j.Format == "" {
		return got, err
	}
	before = cpuSoFar()
	err = render.Printer{Out: io.Discard, Format: j.Format}.Answer(answer)
	got.Printing = cpuSoFar() - before
	return got, err
}

func cpuSoFar() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on a bad argument
	return cpuOf(&usage)
}

func cpuOf(usage *syscall.Rusage) time.Duration {
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
