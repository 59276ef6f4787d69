package lang

import "slices"

// Each returns what a function makes of each item.
func Each[T, U any](items []T, change func(T) U) []U {
	changed := make([]U, len(items))
	for i, item := range items {
		changed[i] = change(item)
	}
	return changed
}

// all reports whether every item passes a test.
func all[T any](items []T, passes func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !passes(item) })
}

// lastOf returns the zero value if there are no items.
func lastOf[T any](items []T) (last T) {
	if len(items) == 0 {
		return last
	}
	return items[len(items)-1]
}
