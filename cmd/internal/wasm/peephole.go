package wasm

// Go's compiler writes each value and address the long way round. A browser's first compiler keeps to that, and its
// second cannot know that some of it is needless. The rules here look at a few instructions at a time.

import "slices"

// tightened returns a section's steps in fewer instructions.
func tightened(steps []step) []step {
	out := make([]step, 0, len(steps))
	for at, s := range steps {
		if s.op == nop {
			continue
		}
		// The only calls within an `if` are those for a nil pointer and for a full stack, and neither returns.
		if s.unwinds && s.depth > 0 && endsWith(out, call, globalGet, localSet) {
			out = out[:len(out)-2]
			s.op = br
		}
		out = append(out, s)
		for isShorter := true; isShorter; {
			before := len(out)
			out = shortened(out, steps[at+1:])
			isShorter = len(out) < before
		}
	}
	return out
}

func endsWith(steps []step, ops ...byte) bool {
	return len(steps) >= len(ops) &&
		slices.EqualFunc(steps[len(steps)-len(ops):], ops, func(s step, op byte) bool { return s.op == op })
}

// shortened applies one rule to the last steps, if any fits. It may change one of those that come later.
func shortened(steps, later []step) []step {
	n := len(steps)
	switch {
	case endsWith(steps, i64ExtendUnsigned, i32Wrap):
		return steps[:n-2]
	case endsWith(steps, i64ExtendUnsigned, i64Eqz):
		return append(steps[:n-2], plain(i32Eqz))
	case endsWith(steps, i32Eqz, i32Eqz, brIf), endsWith(steps, i32Eqz, i32Eqz, ifThen),
		endsWith(steps, i32Eqz, i32Eqz, i32Eqz):
		return slices.Delete(steps, n-3, n-1)
	case endsWith(steps, localGet, i64ExtendUnsigned, i64Const, i64Add, i32Wrap) && steps[n-5].operand == stackLocal:
		if user := userOfAddress(later); user != nil && user.moveBy(steps[n-3].instruction) {
			return steps[:n-4]
		}
	case endsWith(steps, localTee, globalSet, localGet, i32Const, i32Add, localTee, globalSet) &&
		steps[n-7].operand == stackLocal && steps[n-6].operand == stackGlobal && steps[n-5].operand == stackLocal &&
		steps[n-2].operand == stackLocal && steps[n-1].operand == stackGlobal:
		return slices.Delete(steps, n-7, n-4) // a return sets the stack pointer twice
	}
	return steps
}

func plain(op byte) step { return step{instruction: instruction{op: op, bytes: []byte{op}}} }

// userOfAddress finds the load or store that takes the value now on top as its address, if that is all that takes it.
func userOfAddress(later []step) *step {
	above := 0
	for i := range later {
		switch op := later[i].op; {
		case op >= firstLoad && op <= lastLoad && above == 0, op > lastLoad && op <= lastStore && above == 1:
			return &later[i]
		case op == localGet || op == globalGet || op >= i32Const && op <= f64Const:
			above++
		case above > 0 && (op >= firstLoad && op <= lastLoad || isUnary(op)):
		case above > 1 && op > i32Eqz && op <= lastPlain:
			above--
		default:
			return nil
		}
	}
	return nil
}

func isUnary(op byte) bool {
	const (
		i32Clz, i32Popcnt = 0x67, 0x69
		i64Clz, i64Popcnt = 0x79, 0x7b
		f32Abs, f32Sqrt   = 0x8b, 0x91
		f64Abs, f64Sqrt   = 0x99, 0x9f
	)
	within := func(first, last byte) bool { return first <= op && op <= last }
	return op == i32Eqz || op == i64Eqz || within(i32Clz, i32Popcnt) || within(i64Clz, i64Popcnt) ||
		within(f32Abs, f32Sqrt) || within(f64Abs, f64Sqrt) || within(i32Wrap, lastPlain)
}

// moveBy adds a constant to the offset of a load or a store, unless it is negative.
func (s *step) moveBy(constant instruction) bool {
	if constant.bytes[len(constant.bytes)-1]&signBit != 0 {
		return false
	}
	r := reader{s.bytes[1:]}
	alignment := r.number()
	s.bytes = appendNumber(appendNumber([]byte{s.op}, alignment), r.number()+constant.operand)
	return true
}
