package host

import (
	"encoding/json"
	"reflect"
	"testing"
)

// withHelper answers a question on a leader that is held up, as it calls for help, until its helper has done its share.
func withHelper(t *testing.T, files map[string]string, in input) (answer shown, parts int) {
	leader := newPage(t, files)
	post := leader.host.post
	leader.host.post = func(text []byte) {
		var m message
		if json.Unmarshal(text, &m) != nil || m.Job == nil {
			post(text)
			return
		}
		helper := newPage(t, nil)
		m.Job.Member = 1
		helper.send(input{"op": "help", "input": m.Job})
		for told := <-helper.messages; told.Done == nil && told.Failed == nil; told = <-helper.messages {
			if told.Part != nil {
				parts++
				leader.send(input{"op": "part", "part": told.Part})
			}
			if parts == 4 {
				helper.send(input{"op": "stop"})
			}
		}
	}
	leader.helpers = 1
	return must[shown](leader, "ask", in), parts
}

func TestAHelperWorksFromItsLeadersFiles(t *testing.T) {
	usual := slowPart
	t.Cleanup(func() { slowPart = usual })
	slowPart = 0
	files := map[string]string{
		"mine.rules":         "extends spell-points\n",
		"spell-points.rules": "action cast\n  takes n = 1\n  gives damage\n  rule damage = (n)d4\n", // not the bundled one
	}
	in := input{"ruleset": "mine.rules", "line": "mean damage after cast with n=1..8"}
	helped, parts := withHelper(t, files, in)
	if alone := must[shown](newPage(t, files), "ask", in); parts != 4 || !reflect.DeepEqual(helped, alone) {
		t.Errorf("with %d parts from a helper: %v\nalone: %v", parts, helped, alone)
	}
	for i, mean := range helped.Charts[0].Series[0].Values {
		if want := 2.5 * float64(i+1); *mean != want {
			t.Errorf("the mean of %dd4 is %v, want %v", i+1, *mean, want)
		}
	}
}
