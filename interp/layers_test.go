package interp_test

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// layers lists the packages from the bottom up, as docs/architecture.md does.
var layers = strings.Fields(`
	stdlib/num stdlib/value lang/spelling stdlib/dice stdlib lang rulesets
	interp/budget interp/dist interp/pools interp/answer interp/link interp/check interp/ranges interp/lint
	interp/optimise interp/lower interp/machine interp/graph interp/explore interp/advice interp/exact interp/query interp/explain interp/campaign interp/disk interp/guide interp
	repl/figure repl/plot repl/render repl/handout repl/lsp repl/page/host repl/page/engine repl
	cmd/heap cmd/houserule cmd/jumps cmd/ship cmd/page cmd/release docs/compare docs`)

// Each library that the project is built on has one home.
var homes = map[string]string{"github.com/expr-lang/expr": "interp/lower", "github.com/alecthomas/participle": "lang", "github.com/chzyer/readline": "repl", "github.com/tliron/glsp": "repl/lsp"}

func short(path string) string { return strings.Replace(path, "/internal", "", 1) }

func TestEachPackageImportsOnlyThoseBelowIt(t *testing.T) {
	seen := 0
	err := filepath.WalkDir("..", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if name := entry.Name(); name == "testdata" || name == "node_modules" || name == "dist" && filepath.Dir(dir) == ".." || name != ".." && name[0] == '.' {
			return fs.SkipDir
		}
		pkg, _ := build.ImportDir(dir, 0)
		if len(pkg.GoFiles) == 0 {
			return nil
		}
		name := short(strings.TrimPrefix(filepath.ToSlash(dir), "../"))
		seen++
		for _, imported := range pkg.Imports {
			if own, ok := strings.CutPrefix(imported, "github.com/houserule/houserule/"); ok && slices.Index(layers, short(own)) >= slices.Index(layers, name) {
				t.Errorf("%s imports %s, which is not below it", name, own)
			}
			for library, home := range homes {
				if strings.HasPrefix(imported, library) && name != home {
					t.Errorf("%s imports %s, which belongs in %s", name, imported, home)
				}
			}
		}
		return nil
	})
	if err != nil || seen < len(layers)-3 {
		t.Errorf("saw %d packages of %d: %v", seen, len(layers), err)
	}
}
