package interp_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/houserule/houserule/interp"
)

var update = flag.Bool("update", false, "store what is dumped now")

// Each file has rules, commands that start with >, and what the last is compiled to. They
// are stored so that a pass that stops firing is noticed; other tests check the answers.
func TestQuestionsCompileToTheStoredSteps(t *testing.T) {
	files, _ := filepath.Glob("testdata/dumps/*.txt")
	if len(files) == 0 {
		t.Fatal("no dumps are stored")
	}
	for _, file := range files {
		stored, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		source, _, _ := strings.Cut(string(stored), "---\n")
		lines := strings.Split(source, "\n> ")
		dump := &strings.Builder{}
		mustExec(t, interp.NewSession(parse(t, lines[0]), interp.Options{Dump: dump}), lines[1:]...)
		now := []byte(source + "---\n" + dump.String())
		if *update {
			err = os.WriteFile(file, now, 0o644)
		} else if changes := diff.Diff("stored", stored, "now", now); changes != nil {
			t.Errorf("%s: if this is meant, run with -update\n%s", file, changes)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}
