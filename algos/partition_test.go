package algos_test

import (
	"slices"
	"testing"

	"github.com/hpcbench/hpcbench/algos"
	"github.com/hpcbench/hpcbench/internal/cast"
	"github.com/hpcbench/hpcbench/reference"
)

// drawPivot returns one of the keys, or a value at the end of the range or at zero.
func drawPivot[K key](t trial, keys []K) K {
	var zero K
	least, greatest := reference.Limits[K]()
	if len(keys) == 0 || t.random.IntN(4) == 0 {
		return []K{least, greatest, zero, -zero}[t.random.IntN(4)]
	}
	return keys[t.random.IntN(len(keys))]
}

// Sorting the two sides apart must sort the whole, and the pivot must belong between them.
func checkPartition[K key](t trial) {
	keys := drawKeys[K](t)
	pivot := drawPivot(t, keys)
	want := append(slices.Clone(keys), pivot)
	algos.Sort(1, want)

	low := algos.Partition(t.threads, keys, pivot)
	algos.Sort(1, keys[:low])
	algos.Sort(1, keys[low:])
	got := slices.Insert(slices.Clone(keys), low, pivot)
	wantEqual(t, "key bits", cast.Slice[uint32](got), cast.Slice[uint32](want))
	if low > 0 && slices.Equal(cast.Bytes(got[low-1:low]), cast.Bytes(got[low:low+1])) {
		t.Fatalf("a key that equals the pivot %v is among the %d low keys", pivot, low)
	}
}

func TestPartition(t *testing.T) {
	property(t, "uint32", 18, checkPartition[uint32])
	property(t, "float32", 18, checkPartition[float32])
	property(t, "int64", 18, checkPartition[int64])
	property(t, "float64", 18, checkPartition[float64])
}

func checkPartitionPairs[K, V key](t trial) {
	keys := drawKeys[K](t)
	values := guarded[V](t, t.n)
	algos.Sequence(1, values, 0, 1)
	pivot := drawPivot(t, keys)
	var lowKeys, highKeys []K
	var lowValues, highValues []V
	for i, key := range keys {
		if key < pivot {
			lowKeys = append(lowKeys, key)
			lowValues = append(lowValues, values[i])
		} else {
			highKeys = append(highKeys, key)
			highValues = append(highValues, values[i])
		}
	}

	if low := algos.PartitionPairs(t.threads, keys, values, pivot); low != len(lowKeys) {
		t.Fatalf("%d keys are below %v, want %d", low, pivot, len(lowKeys))
	}
	wantEqual(t, "key bits", cast.Slice[uint32](keys), cast.Slice[uint32](slices.Concat(lowKeys, highKeys)))
	wantEqual(t, "values", values, slices.Concat(lowValues, highValues))
}

func TestPartitionPairs(t *testing.T) {
	property(t, "float32,int32", 17, checkPartitionPairs[float32, int32])
	property(t, "uint32,float64", 17, checkPartitionPairs[uint32, float64])
	property(t, "int64,int32", 17, checkPartitionPairs[int64, int32])
	property(t, "float64,int64", 17, checkPartitionPairs[float64, int64])
}
