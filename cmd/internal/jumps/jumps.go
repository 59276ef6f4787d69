// Package jumps rewrites a WebAssembly module from Go's linker, so that its jumps go straight to their targets.
//
// Go cuts each function into sections, and enters one by a table at the top, so that a goroutine can be resumed. But
// every `if` and `for` goes back through that table too, which hides them from a browser's compiler. Here they become
// plain branches and loops, and tables are left only for resuming. A function of any other shape stays as it is.
package jumps

import (
	"encoding/binary"
	"slices"
)

// Straighten returns the module with its code rewritten.
func Straighten(module []byte) []byte {
	const header, codeSection = 8, 10
	out := slices.Clone(module[:header])
	for r := (reader{module[header:]}); len(r.rest) > 0; {
		id, content := r.take(1)[0], r.sized()
		if id == codeSection {
			content = straightenAll(content)
		}
		out = appendSized(append(out, id), content)
	}
	return out
}

func straightenAll(code []byte) []byte {
	r := reader{code}
	count := r.number()
	out := appendNumber(nil, count)
	for range count {
		body := r.sized()
		if f, isUsual := parse(body); isUsual {
			body = f.rewrite()
		}
		out = appendSized(out, body)
	}
	return out
}

func appendNumber(out []byte, n int) []byte { return binary.AppendUvarint(out, uint64(n)) }

func appendSized(out, content []byte) []byte {
	return append(appendNumber(out, len(content)), content...)
}
