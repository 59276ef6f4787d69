// Package wasm rewrites a WebAssembly module from Go's linker, so that it runs faster in a browser.
//
//	read      a function to its sections and steps; one of any other shape than the usual stays as it is
//	jumps     sections to blocks and loops
//	peephole  steps to fewer steps
package wasm

import (
	"encoding/binary"
	"slices"
)

// Optimise returns the module with its code rewritten.
func Optimise(module []byte) []byte {
	const header, codeSection = 8, 10
	out := slices.Clone(module[:header])
	for r := (reader{module[header:]}); len(r.rest) > 0; {
		id, content := r.take(1)[0], r.sized()
		if id == codeSection {
			content = optimiseAll(content)
		}
		out = appendSized(append(out, id), content)
	}
	return out
}

func optimiseAll(code []byte) []byte {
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
