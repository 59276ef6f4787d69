package query

import (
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
	var lock sync.Mutex
	var failure error
	failed, crashes := jobs, make(chan func(), jobs)
	for range min(jobs, runtime.GOMAXPROCS(0)) {
		wait.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					stack := debug.Stack()
					crashes <- func() { panic(fmt.Sprintf("%v\n%s", cause, stack)) }
				}
			}()
			work := newWorker()
			for job := int(next.Add(1) - 1); job < jobs; job = int(next.Add(1) - 1) {
				if err := work(job); err != nil {
					next.Store(int64(jobs))
					lock.Lock()
					if job < failed {
						failed = job
						failure = err
					}
					lock.Unlock()
				}
			}
		})
	}
	wait.Wait()
	if len(crashes) > 0 { // on the caller's goroutine, where a game can still be saved
		(<-crashes)()
	}
	return failure
}
