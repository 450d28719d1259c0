// Package pool keeps working memory between calls of generic functions, which
// cannot have a variable for each of their types.
package pool

import "sync"

// pools maps (*T)(nil) to the *sync.Pool of T.
var pools sync.Map

func poolOf[T any]() *sync.Pool {
	entry, ok := pools.Load((*T)(nil))
	if !ok {
		entry, _ = pools.LoadOrStore((*T)(nil), new(sync.Pool))
	}
	return entry.(*sync.Pool)
}

// Borrow returns a T and the pool to which the caller returns it.
func Borrow[T any]() (*T, *sync.Pool) {
	pool := poolOf[T]()
	for { // until the item is no placeholder
		switch item := pool.Get().(type) {
		case nil:
			return new(T), pool
		case *T:
			return item, pool
		}
	}
}

type placeholder struct{}

// Share returns a large item to its pool so that any thread finds it. A sync.Pool
// has one private slot for each processor, so a caller that moved between processors
// would leave a copy on each. A placeholder fills the private slot first.
func Share[T any](pool *sync.Pool, item *T) {
	pool.Put(&placeholder{})
	pool.Put(item)
}

// Resize returns a slice of n elements with any content, in the memory of s if
// that is enough.
func Resize[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}
