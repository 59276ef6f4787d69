package interp_test

import (
	"context"
	"syscall/js"
	"testing"

	"github.com/houserule/houserule/interp"
)

func TestAnEventInTheBrowserCancelsAQuestion(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	stop := js.FuncOf(func(js.Value, []js.Value) any {
		cancel()
		return nil
	})
	defer stop.Release()
	js.Global().Call("setTimeout", stop, 20)
	_, err := interp.NewSession(nil, interp.Options{}).Exec(ctx, "odds largest_set(200d100)")
	if !interp.IsCancelled(err) {
		t.Errorf("got %v, want it cancelled", err)
	}
}
