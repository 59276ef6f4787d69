//go:build !linux

package memory

func useHugePages() {}

func askForHugePages(*byte, uintptr, uintptr) {}
