package ship

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/houserule/houserule/cmd/internal/wasm"
)

const enginePackage = module + "/repl/page/engine"

var browser = Target{"js", "wasm"}

// A Page is houserule as one HTML file. That has the Notices within it too.
type Page struct{ HTML, Notices []byte }

// ingredients are what repl/page/web/build/main.js is given.
type ingredients struct {
	Engine  []byte `json:"engine"`
	Loader  string `json:"loader"` // the path of the script that goes with this version of Go
	Notices string `json:"notices"`
	Version string `json:"version"`
}

// BuildPage needs Node.js and npm, and fetches the packages that the lock file names.
func BuildPage(version string) (Page, error) {
	if _, err := exec.LookPath("npm"); err != nil {
		return Page{}, errors.New("building the page needs Node.js 20 or later, with npm")
	}
	places, err := browser.goTool("list", "-f", "{{.Root}}", enginePackage, "syscall/js")
	if err != nil {
		return Page{}, err
	}
	root, goRoot, _ := strings.Cut(strings.TrimSpace(string(places)), "\n")
	web := filepath.Join(root, "repl", "page", "web")
	install := exec.Command("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error")
	install.Dir = web
	if _, err := output(install); err != nil {
		return Page{}, err
	}
	notices, err := pageNotices(web)
	if err != nil {
		return Page{}, err
	}
	engine, err := browser.compile(enginePackage, engineFlags()...)
	if err != nil {
		return Page{}, err
	}
	loader := filepath.Join(goRoot, "lib", "wasm", "wasm_exec.js")
	engine = wasm.Optimise(engine)
	given, _ := json.Marshal(ingredients{engine, loader, string(notices), version}) // it is only texts and bytes
	bundle := exec.Command("node", filepath.Join("build", "main.js"))
	bundle.Dir = web
	bundle.Stdin = bytes.NewReader(given)
	html, err := output(bundle)
	return Page{html, notices}, err
}

// engineFlags turn inlining off where no time is spent, which takes half a megabyte off the page.
func engineFlags() []string {
	const cold = `./interp ./interp/internal/advice ./interp/internal/campaign ./interp/internal/check
		./interp/internal/explain ./interp/internal/guide ./interp/internal/link ./interp/internal/lint
		./interp/internal/optimise ./repl/handout ./repl/internal/lsp
		html/template text/template/... github.com/sourcegraph/... github.com/tliron/... github.com/yuin/...`
	flags := []string{"-ldflags", "-s -w"}
	for pattern := range strings.FieldsSeq(strings.ReplaceAll(cold, "./", module+"/")) {
		flags = append(flags, "-gcflags="+pattern+"=-l")
	}
	return flags
}

func pageNotices(web string) ([]byte, error) {
	components, err := componentsOf(browser, enginePackage)
	if err != nil {
		return nil, err
	}
	lock, err := os.ReadFile(filepath.Join(web, "package-lock.json"))
	if err != nil {
		return nil, err
	}
	packages, err := packagesOf(lock, web)
	if err != nil {
		return nil, err
	}
	maps.Copy(components, packages)
	components["houserule"] = &component{root: filepath.Join(web, "..", "..", ".."), folders: map[string]bool{".": true}}
	return noticesOf("The page", components)
}

// packagesOf leaves out those that only build or test the page.
func packagesOf(lock []byte, web string) (map[string]*component, error) {
	var locked struct {
		Packages map[string]struct {
			Version          string
			Dev, DevOptional bool
		}
	}
	if err := json.Unmarshal(lock, &locked); err != nil {
		return nil, err
	}
	const folder = "node_modules/"
	components := map[string]*component{}
	for path, p := range locked.Packages {
		if at := strings.LastIndex(path, folder); at >= 0 && !p.Dev && !p.DevOptional {
			name := path[at+len(folder):] + " " + p.Version
			components[name] = &component{root: filepath.Join(web, path), folders: map[string]bool{".": true}}
		}
	}
	return components, nil
}
