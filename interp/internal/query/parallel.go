package query

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// inParallel does jobs in order on all cores, each of which has its own worker.
// It returns the error of the first job that has one.
func inParallel(jobs int, newWorker func() func(job int) error) error {
	if jobs == 1 {
		return newWorker()(0)
	}
	var next atomic.Int64
	var wait sync.WaitGroup
	errs := make([]error, jobs)
	crashes := make(chan string, jobs)
	for range min(jobs, runtime.GOMAXPROCS(0)) {
		wait.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					crashes <- fmt.Sprintf("%v\n%s", cause, debug.Stack())
				}
			}()
			work := newWorker()
			for job := int(next.Add(1) - 1); job < jobs; job = int(next.Add(1) - 1) {
				errs[job] = work(job)
				if errs[job] != nil {
					next.Store(int64(jobs))
				}
			}
		})
	}
	wait.Wait()
	if len(crashes) > 0 { // on the caller's goroutine, where a game can still be saved
		panic(<-crashes)
	}
	return cmp.Or(errs...)
}
