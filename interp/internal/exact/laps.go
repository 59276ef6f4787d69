package exact

// A loop with a count mostly meets the same worlds each time round, but for the count itself. So the count
// is kept apart, and each world remembers where it leads. Later laps then only pass weights along.

import (
	"math/big"
	"slices"

	"github.com/houserule/houserule/interp/internal/dist"
	"github.com/houserule/houserule/interp/internal/lower"
	"github.com/houserule/houserule/interp/internal/optimise"
	"github.com/houserule/houserule/stdlib/value"
)

// A course is a loop whose frontiers keep their worlds from lap to lap.
type course struct {
	*activation
	again   *lower.Step
	stops   []*stop     // by step, from the first of the loop
	exits   value.Index // the keys of worlds beyond the loop
	passing stop        // has the one world that routeThrough is following
	spare   []dist.Poly
	visits  int
	misses  int // the visits to worlds that were new
}

type stop struct {
	frontier
	routes    []route // by world
	isWaiting bool
}

// A route is the ways on from one world, whose weights are over a total. That is nil until they are known.
type route struct {
	legs     []leg
	total    *big.Int
	rounding float64
}

type leg struct {
	weight *big.Int
	shift  int64
	pc     int32
	world  int32 // at the stop there or, if that is beyond the loop, among the exits
}

// runLaps takes a frontier round a loop, if that is likely to pay, and reports whether it did.
func (a *activation) runLaps(c *frontier, again *lower.Step) bool {
	const fewestLaps = 2
	left := a.lapsLeft(c, again, 0)
	isOpenEnded := func(step lower.Step) bool { return step.Op == lower.Chain }
	if left < fewestLaps || !a.isMain || a.isCut || a.engine.retracing || slices.Contains(a.straight, again) ||
		slices.ContainsFunc(a.steps[again.Target:c.pc], isOpenEnded) {
		return false
	}
	for world := range c.weights {
		if a.lapsLeft(c, again, world) != left {
			return false
		}
	}
	if !a.engine.program.Passes.Use(optimise.Laps) {
		return false
	}
	r := &course{activation: a, again: again, stops: make([]*stop, c.pc+1-again.Target)}
	end := r.stopAt(c.pc, c.total)
	for world, weight := range c.weights {
		a.addWeight(&end.frontier, a.worldIn(&end.frontier, c.index.Key(world)), weight, 0, dist.One, c.total)
	}
	for end.isWaiting = true; left > 0 && end.isWaiting && r.pays(); left-- {
		a.noteLap(again, len(end.weights), left)
		r.lap(end)
	}
	for world, weight := range end.weights {
		a.restore(&end.frontier, world)
		a.frame[again.Counter()] = value.Int(left)
		a.carryOn(again.Target, weight, dist.One, end.total)
	}
	for _, s := range r.stops {
		if s != nil {
			a.meter.Release(s.bytes)
		}
	}
	return true
}

// pays is false once many worlds have been kept, and too few met again. Weights that are cut need more care, too.
func (r *course) pays() bool {
	const mostOnTrust, mostKept = 20_000, 400_000
	if r.misses > mostOnTrust && 3*r.misses > 2*r.visits || r.misses > mostKept || r.isCut {
		r.straight = append(r.straight, r.again)
		return false
	}
	return true
}

func (r *course) stopAt(pc int, total *big.Int) *stop {
	s := &r.stops[pc-r.again.Target]
	if *s == nil {
		*s = &stop{frontier: frontier{pc: pc, total: total, batch: total, scale: dist.One}}
	}
	return *s
}

// lap moves every world on from the end of the loop until it is there again, the earliest step first.
func (r *course) lap(end *stop) {
	r.moveOn(end)
	for {
		at := slices.IndexFunc(r.stops, func(s *stop) bool { return s != nil && s.isWaiting })
		if at < 0 || r.stops[at] == end {
			return
		}
		r.moveOn(r.stops[at])
	}
}

func (r *course) moveOn(s *stop) {
	weights, before := s.weights, s.total
	s.isWaiting = false
	s.routes = append(s.routes, make([]route, len(weights)-len(s.routes))...)
	s.weights = slices.Grow(r.spare[:0], len(weights))[:len(weights)] // some may come straight back
	for world := range s.weights {
		s.weights[world].Clear()
	}
	s.total = dist.One
	s.batch = nil
	common, last := dist.One, dist.One
	rounding := 0.0
	forecast := r.newForecast(0)
	forecast.pieces = len(weights)
	for world, weight := range weights {
		r.count(&forecast)
		if len(weight.Weights) == 0 {
			continue
		}
		if s.routes[world].total == nil {
			s.routes[world] = r.routeOf(s, world)
			r.misses++
		}
		if own := s.routes[world].total; own != last {
			common = r.calc.LCM(common, own)
			last = own
		}
		rounding = max(rounding, s.routes[world].rounding)
		r.visits++
	}
	r.rounding += rounding
	r.meter.Spend(len(weights))
	total := new(big.Int).Mul(before, common)
	var scale *big.Int
	last = nil
	for world, weight := range weights {
		if own := s.routes[world].total; len(weight.Weights) > 0 {
			if own != last {
				scale = r.calc.Quo(common, own)
				last = own
			}
			r.follow(s.routes[world], weight, scale, total)
			r.hold(&s.frontier, -len(weight.Weights)*(48+before.BitLen()/8))
		}
	}
	r.spare = weights
}

func (r *course) follow(way route, weight dist.Poly, scale, total *big.Int) {
	r.meter.Spend(4 * len(way.legs))
	for _, l := range way.legs {
		factor := l.weight
		if scale != dist.One {
			factor = r.engine.scratch[1].Mul(factor, scale)
		}
		if r.isBeyond(int(l.pc)) {
			r.machine.Shift = l.shift
			r.arrive(r.exits.Key(int(l.world)), int(l.pc), weight, factor, total)
			continue
		}
		to := r.stops[int(l.pc)-r.again.Target]
		to.isWaiting = true
		r.addWeight(&to.frontier, int(l.world), weight, l.shift, factor, total)
	}
}

func (r *course) routeOf(s *stop, world int) route {
	step := &r.steps[s.pc]
	r.restore(&s.frontier, world)
	if step.Op == lower.Again {
		if step == r.again {
			r.frame[step.Counter()] = value.Int(1) // which is all that the loop's head needs to know
		}
		pc := r.advance(step.Target)
		if step == r.again && !r.isBeyond(pc) && r.steps[pc].Op == lower.Do && r.machine.Shift == 0 {
			return r.routeThrough(s, pc)
		}
		return route{legs: []leg{r.legTo(s, pc, nil, dist.One)}, total: dist.One}
	}
	o := r.outcomesOf(step, r.reach)
	r.isCut = r.isCut || o.isCut
	r.isShort = r.isShort || o.reach > 0
	legs := make([]leg, len(o.weights))
	for j, weight := range o.weights {
		r.restore(&s.frontier, world)
		r.machine.Shift = 0
		pc, tag := r.take(o, j, s.pc)
		if tag == nil {
			pc = r.advance(pc)
		}
		legs[j] = r.legTo(s, pc, tag, weight)
	}
	return route{legs, o.total, o.rounding}
}

// routeThrough goes straight on through the first action of a lap, where the world in the frame has stopped.
// Worlds have only just met at the end of the last lap, so none would meet there.
func (r *course) routeThrough(from *stop, pc int) route {
	key, _ := r.capture(pc, nil)
	r.passing.pc = pc
	r.passing.index.Clear()
	r.passing.index.Add(key)
	way := r.routeOf(&r.passing, 0)
	from.bytes += r.passing.bytes
	r.passing.bytes = 0
	return way
}

func (r *course) legTo(from *stop, pc int, tag value.Value, weight *big.Int) leg {
	key, at := r.capture(pc, tag)
	var world int
	r.hold(&from.frontier, 40)
	if r.isBeyond(at) {
		world, _ = r.exits.Add(key)
		r.hold(&from.frontier, 32+16*len(key))
	} else {
		world = r.worldIn(&r.stopAt(at, dist.One).frontier, key)
	}
	return leg{weight, r.machine.Shift, int32(at), int32(world)}
}

func (r *course) isBeyond(pc int) bool {
	return pc < r.again.Target || pc >= r.again.Target+len(r.stops)
}
