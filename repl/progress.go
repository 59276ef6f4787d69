package repl

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/mattn/go-runewidth"

	"github.com/houserule/houserule/interp/answer"
)

const (
	progressDelay    = 300 * time.Millisecond
	progressInterval = 100 * time.Millisecond
	eraseLine        = "\r\x1b[K"
)

// progress is one line on standard error that lasts as long as a slow command.
type progress struct {
	mutex sync.Mutex
	due   time.Time // of the next drawing; zero between commands
	drawn bool
}

func (p *progress) begin() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.due = time.Now().Add(progressDelay)
}

func (p *progress) show(method answer.Method, done float64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.due.IsZero() || time.Now().Before(p.due) {
		return
	}
	p.due = time.Now().Add(progressInterval)
	if obeysEscapes(os.Stderr) {
		p.drawn = true
		fmt.Fprint(os.Stderr, eraseLine, runewidth.Truncate(progressLine(method, done), widthOf(os.Stderr)-1, ""))
	}
}

func (p *progress) end() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.drawn {
		fmt.Fprint(os.Stderr, eraseLine)
	}
	p.due = time.Time{}
	p.drawn = false
}

func progressLine(method answer.Method, done float64) string {
	const cells = 20
	doing := "Working it out"
	if method == answer.Estimate {
		doing = "Estimating"
	}
	done = min(max(done, 0), 1)
	full := int(done * cells)
	bar := strings.Repeat("█", full) + strings.Repeat("░", cells-full)
	return fmt.Sprintf("%s %3d%% %s  Ctrl-C stops", doing, int(done*100), bar)
}
