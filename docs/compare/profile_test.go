//go:build unix

package main

import (
	"io"
	"io/fs"
	"slices"
	"testing"

	"github.com/houserule/houserule/interp"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/repl/render"
)

// BenchmarkQuestions gives the profile that the compiler goes by. See docs/speed.md.
func BenchmarkQuestions(b *testing.B) {
	folder, _ := fs.Sub(files, "files") // it is compiled in
	for _, q := range slices.Concat(questions("workloads"), questions("wide"), []question{abilities, cast}) {
		b.Run(q.name, func(b *testing.B) {
			for b.Loop() {
				if err := q.answerFrom(b, folder); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func (q question) answerFrom(b *testing.B, folder fs.FS) (err error) {
	var rules *interp.Ruleset
	if q.ruleset != "" {
		rules, err = interp.LoadFS(folder, q.ruleset)
		if err != nil {
			return err
		}
		_ = rules.Warnings() // as the program does
	}
	session := interp.NewSession(rules, interp.Options{Samples: q.samples})
	for _, command := range lang.SplitCommands(lang.NewSource("", q.command).Whole()) {
		answer, err := session.Exec(b.Context(), command.Text())
		if err != nil {
			return err
		}
		if err := (render.Printer{Out: io.Discard, Format: render.JSON}).Answer(answer); err != nil {
			return err
		}
	}
	return nil
}
