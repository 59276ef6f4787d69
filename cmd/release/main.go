// Command release builds houserule's archives and their checksums into dist.
// Run it from the top of the repository:
//
//	go run ./cmd/release 1.0.0
package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
)

const mainPackage = "github.com/houserule/houserule/cmd/houserule"

// A target is a GOOS and a GOARCH.
type target struct{ system, processor string }

var targets = []target{
	{"linux", "amd64"}, {"linux", "arm64"},
	{"darwin", "amd64"}, {"darwin", "arm64"},
	{"windows", "amd64"}, {"windows", "arm64"},
}

// shipped are the files that go beside the program.
var shipped = []string{"*.md", "LICENSE", "docs/*.md", "docs/*.json", "docs/*.png", "docs/*.svg", "rulesets/*.rules"}

type release struct {
	version string
	source  fs.FS
	compile func(t target, version string) ([]byte, error)
	notices func(t target) ([]byte, error)
}

func main() {
	if len(os.Args) != 2 || !isVersion(os.Args[1]) {
		fmt.Fprintln(os.Stderr, "Usage: go run ./cmd/release VERSION, such as 1.0.0")
		os.Exit(2)
	}
	r := release{version: os.Args[1], source: os.DirFS("."), compile: compile, notices: notices}
	if err := r.write("dist"); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

// isVersion keeps out what would break a file's name or the linker's flags.
func isVersion(text string) bool {
	return regexp.MustCompile(`^v?[0-9][0-9A-Za-z.+-]*$`).MatchString(text)
}

func (r release) write(folder string) error {
	manual, err := r.manual()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, t := range targets {
		name, archive, err := r.archive(t, manual)
		if err != nil {
			return fmt.Errorf("%s/%s: %w", t.system, t.processor, err)
		}
		if err := save(filepath.Join(folder, name), archive); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
	}
	return save(filepath.Join(folder, "houserule_"+r.version+"_checksums.txt"), sums.Bytes())
}

func save(path string, content []byte) error {
	fmt.Println(path)
	return os.WriteFile(path, content, 0o644)
}

func (r release) manual() (map[string][]byte, error) {
	if _, err := fs.Stat(r.source, "LICENSE"); err != nil {
		return nil, errors.New("there is no LICENSE here: run this from the top of the repository")
	}
	files := map[string][]byte{}
	for _, pattern := range shipped {
		names, err := fs.Glob(r.source, pattern)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			files[name], err = fs.ReadFile(r.source, name)
			if err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

func (r release) archive(t target, manual map[string][]byte) (name string, data []byte, err error) {
	binary, err := r.compile(t, r.version)
	if err != nil {
		return "", nil, err
	}
	licences, err := r.notices(t)
	if err != nil {
		return "", nil, err
	}
	folder := fmt.Sprintf("houserule_%s_%s_%s", r.version, t.system, t.processor)
	files := archive{}
	files.add(folder+"/"+noticesFile, 0o644, licences)
	for name, content := range manual {
		files.add(folder+"/"+name, 0o644, content)
	}
	var packed bytes.Buffer
	if t.system == "windows" {
		files.add(folder+"/houserule.exe", 0o755, binary)
		err = files.zip(&packed)
		return folder + ".zip", packed.Bytes(), err
	}
	files.add(folder+"/houserule", 0o755, binary)
	err = files.tar(&packed)
	return folder + ".tar.gz", packed.Bytes(), err
}

func compile(t target, version string) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "houserule-release")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	binary := filepath.Join(scratch, "houserule")
	linking := "-s -w -X main.version=" + version
	if _, err := t.goTool("build", "-trimpath", "-ldflags", linking, "-o", binary, mainPackage); err != nil {
		return nil, err
	}
	return os.ReadFile(binary)
}

// goTool runs a go command for the target, and returns what it printed.
func (t target) goTool(args ...string) ([]byte, error) {
	tool := exec.Command("go", args...)
	tool.Env = append(tool.Environ(), "CGO_ENABLED=0", "GOOS="+t.system, "GOARCH="+t.processor)
	tool.Stderr = os.Stderr
	printed, err := tool.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w", args[0], err)
	}
	return printed, nil
}
