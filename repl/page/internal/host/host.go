// Package host is the Go side of the page. It takes requests as JSON, carries them out on sessions, and posts
// back what is to be shown. It knows nothing of browsers, so it is tested as any package is.
//
//	host       messages, cancelling, and putting questions to the players
//	folder     the page's files, as a Storage
//	asking     Ask: each line in a fresh session
//	job        a line that several workers carry out together
//	crew       sharing its long sweeps among them
//	comparing  a pinned question, before and after an edit
//	playing    Play: one session on a campaign
//	editing    new, pasted and opened files
//	shown      answers as blocks, charts and downloads
//
// web/src/engine/protocol.ts has the same types for the page.
package host

import (
	"context"
	"encoding/json"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/houserule/houserule/interp"
	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
)

// A Host carries out one request at a time. The page sends the next only when the last is done.
type Host struct {
	post    func(message []byte)
	folder  *folder
	replies chan string

	mutex sync.Mutex
	stop  context.CancelFunc
	parts parts

	helpers     int
	isWarm      bool
	progressDue time.Time
	loaded      loaded
	asked       asked
	earlier     earlier
	game        game
}

// New returns a host that gives its messages to post.
func New(post func(message []byte)) *Host {
	return &Host{post: post, folder: newFolder(), replies: make(chan string, 1), stop: func() {}}
}

// Files are the page's, as they stand.
func (h *Host) Files() fs.FS { return h.folder }

// A request names an operation. Three are about the one that is under way: stop, reply and part.
type request struct {
	Op    string          `json:"op"`
	Input json.RawMessage `json:"input"`
	Reply string          `json:"reply"`
	Part  part            `json:"part"`
	// Helpers is how many other workers could be given a job.
	Helpers int `json:"helpers"`
	// Files have changed since the last request. One that is gone is null.
	Files map[string]*string `json:"files"`
}

// A message has one thing to tell. Done and Failed end a request.
type message struct {
	Done     json.RawMessage `json:"done,omitempty"`
	Failed   *shown          `json:"failed,omitempty"`
	Wrote    string          `json:"wrote,omitempty"` // the command that a form has made
	Progress *progress       `json:"progress,omitempty"`
	Query    *query          `json:"query,omitempty"`
	Job      *job            `json:"job,omitempty"`  // for the helpers
	Part     *part           `json:"part,omitempty"` // for the rest of the crew
}

type progress struct {
	Doing string  `json:"doing"`
	Done  float64 `json:"done"`
}

// A query is for the players to answer: a roll of real dice, or a choice among Options.
type query struct {
	Lead     string   `json:"lead"`
	Question string   `json:"question"`
	IsNumber bool     `json:"isNumber"`
	Options  []string `json:"options"`
	Usual    int      `json:"usual"`
}

type operation func(*Host, context.Context, json.RawMessage) (json.RawMessage, error)

var operations = map[string]operation{
	"opening":  typed((*Host).opening),
	"describe": typed((*Host).describe),
	"ask":      typed((*Host).ask),
	"export":   typed((*Host).export),
	"complete": typed((*Host).complete),
	"script":   typed((*Host).script),
	"help":     typed((*Host).help),
	"compare":  typed((*Host).compare),
	"play":     typed((*Host).play),
	"read":     typed((*Host).read),
	"start":    typed((*Host).start),
	"paste":    typed((*Host).paste),
	"inspect":  typed((*Host).inspect),
}

func typed[In, Out any](run func(*Host, context.Context, In) (Out, error)) operation {
	return func(h *Host, ctx context.Context, input json.RawMessage) (json.RawMessage, error) {
		var in In
		if json.Unmarshal(input, &in) != nil {
			return nil, lang.Errorf("That could not be read.").Try("If it came from a link, ask for the link again.")
		}
		out, err := run(h, ctx, in)
		if err != nil {
			return nil, err
		}
		return json.Marshal(out)
	}
}

// Receive takes a request, and returns at once.
func (h *Host) Receive(text []byte) {
	var r request
	if err := json.Unmarshal(text, &r); err != nil {
		h.send(message{Failed: fault()})
		return
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	switch r.Op {
	case "stop":
		h.stop()
	case "reply":
		select {
		case h.replies <- r.Reply:
		default: // it was answered twice
		}
	case "part":
		h.parts.add(r.Part)
	case "files":
		h.folder.update(r.Files)
	default:
		h.folder.update(r.Files)
		ctx, stop := context.WithCancel(context.Background())
		h.stop = stop
		go func() {
			defer stop()
			h.post(h.carryOut(ctx, r))
		}()
	}
}

func (h *Host) carryOut(ctx context.Context, r request) (last []byte) {
	defer func() {
		if recover() != nil {
			h.game = game{} // it is opened again from its file
			last = message{Failed: fault()}.encoded()
		}
	}()
	h.helpers = r.Helpers
	h.progressDue = time.Now().Add(progressInterval)
	done, err := operations[r.Op](h, ctx, r.Input)
	if err != nil {
		return message{Failed: new(failure("", err))}.encoded()
	}
	// encoding/json would scan all of a long answer again.
	return slices.Concat([]byte(`{"done":`), done, []byte("}"))
}

func fault() *shown {
	return new(failure("", lang.Errorf("houserule has hit a fault of its own.").
		Try("The game is as it was. Please report the command and the ruleset.")))
}

func (m message) encoded() []byte {
	text, _ := json.Marshal(m) // it has only texts and finite numbers
	return text
}

func (h *Host) send(m message) { h.post(m.encoded()) }

const progressInterval = 100 * time.Millisecond

func (h *Host) report(method answer.Method, done float64) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if time.Now().Before(h.progressDue) {
		return
	}
	h.progressDue = time.Now().Add(progressInterval)
	doing := "Working it out"
	if method == answer.Estimate {
		doing = "Estimating"
	}
	h.send(message{Progress: &progress{doing, min(max(done, 0), 1)}})
}

// options are those of every session. Only the game's may write to the folder.
func (h *Host) options(out *downloads) interp.Options {
	return interp.Options{Storage: readOnly{h.folder}, Exporter: out, Progress: h.report}
}

// put waits for the players, or for Stop.
func (h *Host) put(ctx context.Context, q query) (string, error) {
	select {
	case <-h.replies: // it came too late for an earlier query
	default:
	}
	h.send(message{Query: &q})
	select {
	case reply := <-h.replies:
		return reply, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// withoutKeys leaves out what only a terminal has.
var withoutKeys = strings.NewReplacer(" Ctrl-C cancels.", "", ", and Ctrl-C cancels", "")

// queryOf takes all but the last line for what leads up to the question.
func queryOf(question string) query {
	at := strings.LastIndexByte(question, '\n')
	return query{Lead: question[:max(at, 0)], Question: question[at+1:]}
}

func choiceQuery(choice answer.Choice) query {
	q := queryOf(choice.Question)
	q.Options = choice.Options
	q.Usual = choice.Usual
	return q
}

func diceQuery(question string) query {
	q := queryOf(withoutKeys.Replace(question))
	q.IsNumber = !strings.Contains(q.Question, "each die") && !strings.Contains(q.Question, " card")
	return q
}
