package docs

import (
	"os"
	"strings"
	"testing"
)

func TestTheEmbeddingExampleIsTheOneThatRuns(t *testing.T) {
	var texts [2]string
	for i, path := range []string{"embedding.md", "../interp/example_test.go"} {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[i] = strings.Join(strings.Fields(string(data)), " ")
	}
	_, shown, _ := strings.Cut(texts[0], "```go ")
	shown, _, _ = strings.Cut(shown, " ```")
	if shown == "" || !strings.Contains(texts[1], shown) {
		t.Errorf("interp's example does not have this in it: %s", shown)
	}
}
