// This program takes every sort of jump, and is resumed within loops by each of the runtime's ways.
package main

import (
	"fmt"
	"runtime"
)

func primesBelow(limit int) (count int) {
next:
	for n := 2; n < limit; n++ {
		for factor := 2; factor*factor <= n; factor++ {
			if n%factor == 0 {
				continue next
			}
			runtime.Gosched()
		}
		count++
	}
	return count
}

// collatz has a loop that is entered in its middle, and two that overlap.
func collatz(n int) (steps int) {
	goto test
odd:
	n = 3*n + 1
	steps++
even:
	n /= 2
	steps++
test:
	if n > 1 && n%2 == 1 {
		goto odd
	}
	if n > 1 {
		goto even
	}
	return steps
}

// triangle outgrows its stack from within a loop.
func triangle(n int) (sum int) {
	for i := range min(n, 2) {
		if i == 0 {
			sum += triangle(n-1) + n
		}
	}
	return sum
}

func quotient(a, b int) (q int) {
	for range 2 {
		defer func() {
			if recover() != nil {
				q = -1
			}
		}()
	}
	return a / b
}

type link struct {
	next *link
	size int
}

// third follows pointers that may be nil.
func third(first *link) (size int) {
	defer func() {
		if recover() != nil {
			size = -2
		}
	}()
	return first.next.next.size
}

// mixed has arguments and results of every width on the stack.
//
//go:noinline
func mixed(a int8, b float32, c uint16, d float64, e int32) (int16, float64) {
	return int16(a) * int16(c), float64(b)*d + float64(e)
}

// lastWords has no way out but a panic, so its call of deferreturn comes after a nop.
func lastWords(n int) (said int) {
	defer func() { said, _ = recover().(int) }()
	for n%7 != 0 {
		n++
	}
	panic(n)
}

func squares(limit int) (sum int) {
	numbers := make(chan *int)
	go func() {
		defer close(numbers)
		for n := 1; n <= limit; n++ {
			numbers <- new(n * n)
		}
	}()
	for square := range numbers {
		runtime.GC()
		sum += *square
	}
	return sum
}

func main() {
	fmt.Println(primesBelow(1000), collatz(27), triangle(1000), quotient(7, 2), quotient(7, 0), lastWords(36), squares(10))
	fmt.Println(third(&link{next: &link{next: &link{size: 9}}}), third(&link{next: &link{}}), third(nil))
	fmt.Println(mixed(-3, 1.5, 7, 4, -10))
}
