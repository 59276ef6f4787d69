// Command houserule plays tabletop house rules, and gives their exact odds.
package main

import (
	"bufio"
	"context"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/houserule/houserule/interp"
	"github.com/houserule/houserule/repl/render"
)

func main() {
	format := pflag.String("format", "text", "")
	samples := pflag.Int("samples", 0, "")
	pflag.Parse()
	f, _ := render.ParseFormat(*format)
	p := render.Printer{Out: os.Stdout, Format: f}
	args := pflag.Args()
	fail := func(err error) {
		if err != nil {
			_ = p.Error(err)
			os.Exit(1)
		}
	}
	if len(args) == 2 && args[0] == "test" {
		r, err := interp.Load(args[1])
		fail(err)
		tests, _ := r.Test(context.Background(), 1)
		_ = p.Tests(r.Name(), tests)
		return
	}
	var rules *interp.Ruleset
	if len(args) > 0 && !strings.Contains(args[0], " ") {
		var err error
		rules, err = interp.Load(args[0])
		fail(err)
		args = args[1:]
	}
	s := interp.NewSession(rules, interp.Options{Files: true, Samples: *samples})
	run := func(line string) {
		for _, c := range interp.Commands(line) {
			a, err := s.Exec(context.Background(), c)
			fail(err)
			_ = p.Answer(a)
		}
	}
	if len(args) > 0 {
		run(strings.Join(args, " "))
		return
	}
	for in := bufio.NewScanner(os.Stdin); in.Scan(); {
		run(in.Text())
	}
}
