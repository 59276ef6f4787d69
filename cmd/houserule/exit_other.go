//go:build !linux

package main

func gatherThreads() {}
