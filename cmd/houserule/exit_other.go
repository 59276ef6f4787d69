//go:build !linux

package main

func currentCore() int { return 0 }

func gatherThreads(int) {}
