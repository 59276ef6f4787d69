package wasm

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func run(t *testing.T, name string, args ...string) string {
	t.Helper()
	tool := exec.Command(name, args...)
	tool.Env = append(tool.Environ(), "GOOS=js", "GOARCH=wasm")
	printed, err := tool.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", name, err, printed)
	}
	return strings.TrimSpace(string(printed))
}

func TestAnOptimisedProgramGivesTheRightAnswers(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip("it needs Node.js")
	}
	path := filepath.Join(t.TempDir(), "flow.wasm")
	run(t, "go", "build", "-o", path, "testdata/flow.go")
	module, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	optimised := Optimise(module)
	if len(optimised) > len(module)*99/100 {
		t.Errorf("%d bytes became %d, so this Go's functions are not of the usual shape", len(module), len(optimised))
	}
	if err := os.WriteFile(path, optimised, 0o644); err != nil {
		t.Fatal(err)
	}
	loader := filepath.Join(run(t, "go", "env", "GOROOT"), "lib", "wasm", "wasm_exec_node.js")
	// There are 168 primes below 1,000, and 27 takes 111 steps to reach 1.
	const want = "168 111 500500 3 -1 42 385\n9 -2 -2\n-21 -4"
	if got := run(t, "node", loader, path); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
