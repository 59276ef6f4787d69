//go:build unix

// Compare times houserule beside other dice tools, checks that their answers
// agree, and prints Markdown tables. From the repository:
//
//	go run ./docs/compare [GROUP or NAME…]
//
// A peer that is not installed is skipped. The exit status is 1 if answers
// differ, a program fails or a name is unknown. See docs/speed.md.
package main

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed files/*.py files/*.wppl files/*.rules files/*.txt
var files embed.FS

func main() {
	do := compare
	if os.Getenv(workerSwitch) != "" {
		do = answerJob
	}
	if err := do(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func compare() error {
	chosen, err := choose(groups(), os.Args[1:])
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "compare")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	b := bench{dir, map[string][]reading{}}
	if err := b.setUp(); err != nil {
		return err
	}
	return b.report(chosen, os.Stdout)
}

// choose keeps the groups and rows that are named, or everything if none is.
func choose(all []group, names []string) ([]group, error) {
	var chosen []group
	var known []string
	for _, g := range all {
		known = append(known, g.name)
		for _, r := range g.rows {
			if !slices.Contains(known, r.name) {
				known = append(known, r.name)
			}
		}
		if len(names) > 0 && !slices.Contains(names, g.name) {
			g.rows = slices.DeleteFunc(slices.Clone(g.rows), func(r row) bool { return !slices.Contains(names, r.name) })
		}
		if len(g.rows) > 0 {
			chosen = append(chosen, g)
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("Nothing is called %q. Choose from: %s.", name, strings.Join(known, " "))
		}
	}
	return chosen, nil
}

// A bench holds the programs, and what has been measured so far.
type bench struct {
	dir   string
	taken map[string][]reading
}

func (b bench) path(name string) string { return filepath.Join(b.dir, name) }

// setUp writes out the peers' programs, and builds houserule and an empty Go program.
func (b bench) setUp() error {
	inner, _ := fs.Sub(files, "files") // it is compiled in
	if err := os.CopyFS(b.dir, inner); err != nil {
		return err
	}
	if err := os.WriteFile(b.path("empty.go"), []byte("package main\n\nfunc main() {}\n"), 0o600); err != nil {
		return err
	}
	for _, source := range []string{"github.com/houserule/houserule/cmd/houserule", b.path("empty.go")} {
		binary := b.path(strings.TrimSuffix(filepath.Base(source), ".go"))
		if said, err := exec.Command("go", "build", "-tags", "netgo", "-o", binary, source).CombinedOutput(); err != nil {
			return fmt.Errorf("go build %s: %w\n%s", source, err, said)
		}
	}
	return nil
}
