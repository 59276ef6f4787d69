package wasm

// Go cuts each function into sections, and enters one by a table at the top, so that a goroutine can be resumed. But
// every `if` and `for` goes back through that table too, which hides them from a browser's compiler. Here they become
// plain branches and loops, and tables are left only for resuming.
//
// Each section that is jumped back to heads a loop. The parts of a loop are sections and inner loops, and each part
// that is entered comes after a block, which a branch can leave. A loop can only be entered at its top, so there it
// looks at the place: 0 goes on to its head, and any other goes by a table.

import "slices"

type writer struct {
	*function
	out       []byte
	loopEnds  []int  // by a section, where the loop that it heads ends; or 0
	isTarget  []bool // of a jump
	isTabled  []bool // it is resumed, or is jumped to from outside a loop that it does not head
	enclosing []label
}

// A label is a block that ends where some sections start, or a loop over them.
type label struct {
	from, to int
	isLoop   bool
}

func (l label) has(section int) bool { return l.from <= section && section < l.to }

func (f *function) rewrite() []byte {
	count := len(f.sections)
	w := writer{function: f, out: slices.Clone(f.before)}
	w.loopEnds = make([]int, count)
	w.isTarget = make([]bool, count)
	w.isTabled = make([]bool, count)
	w.findLoops()
	w.findEntries()
	w.parts(label{from: 0, to: count})
	return append(w.out, f.after...)
}

func (f *function) jumps(yield func(from, to int) bool) {
	for from, s := range f.sections {
		for _, step := range s.steps {
			if step.isJump && !yield(from, step.operand) {
				return
			}
		}
	}
}

// findLoops lengthens those that overlap, until one is within the other.
func (w *writer) findLoops() {
	for from, to := range w.jumps {
		if to <= from {
			w.loopEnds[to] = from + 1
		}
	}
	for head := range slices.Backward(w.loopEnds) {
		for inner := head + 1; inner < w.loopEnds[head]; inner++ {
			w.loopEnds[head] = max(w.loopEnds[head], w.loopEnds[inner])
		}
	}
}

func (w *writer) findEntries() {
	for at, s := range w.sections {
		w.isTabled[at] = s.isResumable
	}
	for from, to := range w.jumps {
		w.isTarget[to] = true
		for head := from + 1; head < to; head++ {
			w.isTabled[to] = w.isTabled[to] || w.loopEnds[head] > to
		}
	}
}

// parts writes the whole function, or the inside of a loop.
func (w *writer) parts(whole label) {
	var parts []label
	for at := whole.from; at < whole.to; at = parts[len(parts)-1].to {
		part := label{from: at, to: at + 1}
		if w.isLoop(whole, at) {
			part.to = w.loopEnds[at]
		}
		parts = append(parts, part)
	}
	for _, part := range slices.Backward(parts) {
		if w.isEntered(whole, part) {
			w.open(block, part)
		}
	}
	w.table(whole)
	for _, part := range parts {
		isLoop := w.isLoop(whole, part.from)
		if isLoop && part.from > whole.from {
			w.setPlace(0)
		}
		if w.isEntered(whole, part) {
			w.close()
		}
		if !isLoop {
			w.section(part.from)
			continue
		}
		part.isLoop = true
		w.open(loop, part)
		w.parts(part)
		w.close()
	}
}

func (w *writer) isLoop(whole label, at int) bool {
	return w.loopEnds[at] > 0 && (at > whole.from || !whole.isLoop)
}

func (w *writer) isEntered(whole, part label) bool {
	return part.from == whole.from || w.isTarget[part.from] || slices.Contains(w.isTabled[part.from:part.to], true)
}

// table goes to the part that has the place. A place that should never be entered at stops the program.
func (w *writer) table(whole label) {
	if !slices.Contains(w.isTabled[whole.from+1:whole.to], true) {
		return
	}
	first := w.sections[whole.from].place
	w.out = append(w.out, localGet, placeLocal, i32Eqz, brIf, 0)
	w.open(block, label{})
	var depths []int
	for _, at := range w.sectionAt[first:] {
		if at >= whole.to {
			break
		}
		depth := 0
		if w.isTabled[at] {
			depth = w.depthOf(func(l label) bool { return l.has(at) })
		}
		depths = append(depths, depth)
	}
	w.out = append(w.out, localGet, placeLocal)
	w.constant(first)
	w.out = appendNumber(append(w.out, i32Sub, brTable), len(depths)-1)
	for _, depth := range depths {
		w.out = appendNumber(w.out, depth)
	}
	w.close()
	w.out = append(w.out, unreachable)
}

func (w *writer) section(at int) {
	for _, s := range tightened(w.sections[at].steps) {
		switch {
		case s.unwinds:
			w.out = appendNumber(append(w.out, s.op), s.depth+len(w.enclosing))
		case s.isJump:
			w.jump(at, s)
		default:
			w.out = append(w.out, s.bytes...)
		}
	}
}

// jump may set the place though it is not taken, as nothing else relies on that.
func (w *writer) jump(from int, s step) {
	to := s.operand
	depth := w.depthOf(func(l label) bool {
		return to <= from && l.isLoop && l.from == to || to > from && !l.isLoop && l.has(to)
	})
	if label := w.enclosing[len(w.enclosing)-1-depth]; label.from != to {
		w.setPlace(w.sections[to].place)
	} else if w.loopEnds[to] > 0 {
		w.setPlace(0)
	}
	w.out = appendNumber(append(w.out, s.op), s.depth+depth)
}

// depthOf counts outwards to the first label that fits.
func (w *writer) depthOf(fits func(label) bool) (depth int) {
	for !fits(w.enclosing[len(w.enclosing)-1-depth]) {
		depth++
	}
	return depth
}

func (w *writer) open(op byte, l label) {
	w.out = append(w.out, op, noResult)
	w.enclosing = append(w.enclosing, l)
}

func (w *writer) close() {
	w.out = append(w.out, end)
	w.enclosing = w.enclosing[:len(w.enclosing)-1]
}

func (w *writer) setPlace(place int) {
	w.constant(place)
	w.out = append(w.out, localSet, placeLocal)
}

// constant writes one that is not negative. Its last byte may not have the sign bit.
func (w *writer) constant(n int) {
	const more = 0x80
	w.out = appendNumber(append(w.out, i32Const), n)
	if last := &w.out[len(w.out)-1]; *last&signBit != 0 {
		*last |= more
		w.out = append(w.out, 0)
	}
}
