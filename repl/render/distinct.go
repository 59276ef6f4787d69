package render

import (
	"slices"
	"strconv"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
)

// distinct numbers the names that repeat an earlier or a reserved one: d2, d2 (2).
// A program that reads keys or columns by name would otherwise see only one of them.
func distinct(names []string, reserved ...string) []string {
	taken := map[string]bool{}
	for _, name := range reserved {
		taken[name] = true
	}
	var repeats []int
	for i, name := range names {
		if taken[name] {
			repeats = append(repeats, i)
		}
		taken[name] = true
	}
	numbered := slices.Clone(names)
	earlier := map[string]int{}
	for _, i := range repeats {
		for taken[numbered[i]] {
			earlier[names[i]]++
			numbered[i] = names[i] + " (" + strconv.Itoa(earlier[names[i]]+1) + ")"
		}
		taken[numbered[i]] = true
	}
	return numbered
}

func namesOf(list []answer.Named) []string {
	return lang.Each(list, func(n answer.Named) string { return n.Name })
}
