package wasm

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// The opcodes that matter here, from the WebAssembly specification.
const (
	unreachable       = 0x00
	nop               = 0x01
	block             = 0x02
	loop              = 0x03
	ifThen            = 0x04
	end               = 0x0b
	br                = 0x0c
	brIf              = 0x0d
	brTable           = 0x0e
	call              = 0x10
	callIndirect      = 0x11
	localGet          = 0x20
	localSet          = 0x21
	localTee          = 0x22
	globalGet         = 0x23
	globalSet         = 0x24
	firstLoad         = 0x28
	lastLoad          = 0x35
	lastStore         = 0x3e
	i32Const          = 0x41
	i64Const          = 0x42
	f32Const          = 0x43
	f64Const          = 0x44
	i32Eqz            = 0x45
	i64Eqz            = 0x50
	i32Add            = 0x6a
	i32Sub            = 0x6b
	i64Add            = 0x7c
	i32Wrap           = 0xa7
	i64ExtendUnsigned = 0xad
	lastPlain         = 0xc4
	extended          = 0xfc

	noResult = 0x40 // the type of a block
	signBit  = 0x40 // in the last byte of a constant
)

// Go's first two locals: where to enter the function, and the stack pointer.
const placeLocal, stackLocal = 0, 1

// Between calls, the stack pointer is in Go's first global.
const stackGlobal = 0

type reader struct{ rest []byte }

func (r *reader) take(n int) []byte {
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

// number is right unless it is negative, and no such number is looked at.
func (r *reader) number() int {
	n, _ := binary.Uvarint(r.take(slices.IndexFunc(r.rest, func(b byte) bool { return b < 0x80 }) + 1))
	return int(n)
}

func (r *reader) sized() []byte { return r.take(r.number()) }

// skip reads some bytes if they come next.
func (r *reader) skip(wanted ...byte) (found bool) {
	r.rest, found = bytes.CutPrefix(r.rest, wanted)
	return found
}

type instruction struct {
	op      byte
	operand int
	bytes   []byte
}

// instruction knows those that Go emits within a function.
func (r *reader) instruction() (in instruction, isKnown bool) {
	const memoryCopy, memoryFill = 10, 11
	start := r.rest
	in.op = r.take(1)[0]
	switch op := in.op; {
	case op == f32Const:
		r.take(4)
	case op == f64Const:
		r.take(8)
	case op == callIndirect || op >= firstLoad && op <= lastStore:
		r.number()
		r.number()
	case op >= block && op <= ifThen || op == br || op == brIf || op == call || op >= localGet && op <= globalSet ||
		op > lastStore && op <= i64Const:
		in.operand = r.number()
	case op == extended:
		kind := r.number()
		r.take(map[int]int{memoryCopy: 2, memoryFill: 1}[kind])
	case op == brTable || op > lastPlain:
		return in, false
	}
	in.bytes = start[:len(start)-len(r.rest)]
	return in, true
}

// A function is in the shape that cmd/internal/obj/wasm gives to one with jumps:
//
//	[block] loop block… br_table end SECTION end SECTION … end unreachable [end i32.const 1]
//
// A branch to the first block unwinds the stack. A jump sets the place, and branches to the loop.
type function struct {
	before, after []byte // all that is outside the loop
	sectionAt     []int  // by place
	sections      []section
}

type section struct {
	steps       []step
	place       int  // the first that is in it
	isResumable bool // the runtime may enter the function here
}

// A step is an instruction, or a jump.
type step struct {
	instruction
	depth   int  // of the blocks within its section
	unwinds bool // its op is a branch, to the first block
	isJump  bool // its op is a branch, and its operand is a section
}

func parse(body []byte) (f function, isUsual bool) {
	r := reader{body}
	for range 2 * r.number() { // a count and a type for each sort of local
		r.number()
	}
	hasStack := r.skip(globalGet, stackGlobal, localSet, stackLocal)
	r.skip(block, noResult)
	f.before = body[:len(body)-len(r.rest)]
	if !hasStack || !r.skip(loop, noResult) {
		return f, false
	}
	for r.skip(block, noResult) {
		f.sections = append(f.sections, section{})
	}
	if !r.skip(localGet, placeLocal, brTable) {
		return f, false
	}
	for range r.number() + 1 {
		f.sectionAt = append(f.sectionAt, r.number())
	}
	for place, at := range slices.Backward(f.sectionAt) {
		f.sections[at].place = place
	}
	isUsual = r.skip(end)
	for i := range f.sections {
		isUsual = isUsual && f.readSection(&r, i)
	}
	f.after = r.rest
	return f, isUsual
}

func (f *function) readSection(r *reader, at int) (isUsual bool) {
	s := &f.sections[at]
	for r.skip(nop) {
	}
	// The runtime enters at the start, after a call, and, once a panic is recovered, at a call that starts a section.
	s.isResumable = at == 0 || f.sections[at-1].endsInCall() || bytes.HasPrefix(r.rest, makesRoomForCall)
	for depth := 0; ; {
		in, isKnown := r.instruction()
		next := step{instruction: in, depth: depth}
		toLoop := depth + len(f.sections) - 1 - at
		switch {
		case !isKnown:
			return false
		case in.op == end && depth == 0:
			return true
		case in.op == end:
			depth--
		case in.op >= block && in.op <= ifThen:
			depth++
		case in.op != br && in.op != brIf || in.operand < depth:
		case in.operand == toLoop+1:
			next.unwinds = true
		case in.operand == toLoop && in.op == br && s.endsBySettingPlace():
			next.isJump = true
			next.operand = f.sectionAt[min(s.steps[len(s.steps)-2].operand, len(f.sectionAt)-1)]
			s.steps = s.steps[:len(s.steps)-2]
		default:
			return false
		}
		s.add(next)
	}
}

var makesRoomForCall = []byte{localGet, stackLocal, i32Const, 8, i32Sub}

// add makes one step of an `if` that has only a jump in it.
func (s *section) add(next step) {
	if n := len(s.steps); next.op == end && s.endsInLoneJump() {
		next = s.steps[n-1]
		next.op = brIf
		next.depth--
		s.steps = s.steps[:n-2]
	}
	s.steps = append(s.steps, next)
}

func (s *section) endsInLoneJump() bool {
	n := len(s.steps)
	return n >= 2 && s.steps[n-2].op == ifThen && s.steps[n-1].isJump && s.steps[n-1].op == br
}

func (s *section) endsInCall() bool { return len(s.steps) > 0 && s.steps[len(s.steps)-1].unwinds }

func (s *section) endsBySettingPlace() bool {
	n := len(s.steps)
	return n >= 2 && s.steps[n-2].op == i32Const && s.steps[n-1].op == localSet && s.steps[n-1].operand == placeLocal
}
