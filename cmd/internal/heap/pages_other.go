//go:build !linux

package heap

func askForHugePages([]byte, int) {}

func restOfHugePage([]byte) uintptr { return 0 }
