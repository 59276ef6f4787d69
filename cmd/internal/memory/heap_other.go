//go:build !linux

package memory

// Expect does nothing here.
func Expect(uintptr) {}
