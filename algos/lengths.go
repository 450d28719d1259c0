package algos

import (
	"fmt"

	"github.com/hpcbench/hpcbench/internal/cast"
)

// elementsIn returns how many elements of type T fit in some bytes, and at least 1.
func elementsIn[T any](bytes int) int { return max(bytes/max(cast.Size[T](), 1), 1) }

// checkLength panics unless the named slice has the length that an operation needs.
func checkLength(name string, length, need int) {
	if length != need {
		panicOnLength(name, length, need)
	}
}

func panicOnLength(name string, length, need int) {
	panic(fmt.Sprintf("algos: %s has %d elements, need %d", name, length, need))
}
