package datatype

import (
	"errors"
	"fmt"
)

// An Order says which index of an array varies fastest in memory.
type Order uint8

// The storage orders.
const (
	RowMajor    Order = iota // the last index: MPI_ORDER_C
	ColumnMajor              // the first index: MPI_ORDER_FORTRAN
)

// A Distribution says how one dimension of an array is divided among processes.
type Distribution uint8

// The distributions of High Performance Fortran.
const (
	Block  Distribution = iota // one block each
	Cyclic                     // blocks in turn
	None                       // not distributed
)

// DefaultBlock is the distribution argument that asks for the even share under
// Block and for 1 under Cyclic.
const DefaultBlock = 0

// Subarray is the box of subsizes elements at starts in an array of sizes
// elements. Its bounds are those of the whole array.
func Subarray(sizes, subsizes, starts []int, order Order, old Type) Type {
	return New(Spec{Kind: KindSubarray, Sizes: sizes, Subsizes: subsizes, Starts: starts, Order: order, Types: []Type{old}})
}

// Darray is the part of an array of sizes elements that process rank of a
// row-major grid owns. Its bounds are those of the whole array.
func Darray(rank int, sizes []int, distributions []Distribution, blocks, grid []int, order Order, old Type) Type {
	return New(Spec{
		Kind: KindDarray, Rank: rank, Sizes: sizes, Distributions: distributions, Blocks: blocks, Grid: grid,
		Order: order, Types: []Type{old},
	})
}

// Processes returns the number of processes in the grid of a distributed array.
func (s *Spec) Processes() int {
	n := 1
	for _, p := range s.Grid {
		n *= p
	}
	return n
}

func (s *Spec) validateArray() error {
	if len(s.Sizes) == 0 {
		return errors.New("no dimensions")
	}
	if s.Order > ColumnMajor {
		return fmt.Errorf("unknown order %d", s.Order)
	}
	if s.Kind == KindSubarray {
		return s.validateSubarray()
	}
	return s.validateDarray()
}

func (s *Spec) validateSubarray() error {
	if len(s.Subsizes) != len(s.Sizes) || len(s.Starts) != len(s.Sizes) {
		return fmt.Errorf("%d subsizes and %d starts for %d dimensions", len(s.Subsizes), len(s.Starts), len(s.Sizes))
	}
	for d, size := range s.Sizes {
		n := s.Subsizes[d]
		start := s.Starts[d]
		if n < 1 || n > size || start < 0 || start > size-n {
			return fmt.Errorf("dimension %d: %d elements from %d are not a non-empty part of %d", d, n, start, size)
		}
	}
	return nil
}

func (s *Spec) validateDarray() error {
	if n := len(s.Sizes); len(s.Distributions) != n || len(s.Blocks) != n || len(s.Grid) != n {
		return fmt.Errorf("%d distributions, %d blocks and %d grid sizes for %d dimensions", len(s.Distributions), len(s.Blocks), len(s.Grid), n)
	}
	var c checked
	processes := 1
	for d, size := range s.Sizes {
		block := s.Blocks[d]
		p := s.Grid[d]
		switch {
		case size < 1 || p < 1 || block < 0:
			return fmt.Errorf("dimension %d: size %d and processes %d must be positive, and block %d not negative", d, size, p, block)
		case s.Distributions[d] > None:
			return fmt.Errorf("dimension %d: unknown distribution %d", d, s.Distributions[d])
		case s.Distributions[d] == None && p != 1:
			return fmt.Errorf("dimension %d is not distributed, yet has %d processes", d, p)
		}
		covered := c.mul(s.block(d), p)
		if s.Distributions[d] == Block && covered < size {
			return fmt.Errorf("dimension %d: %d blocks of %d do not cover %d elements", d, p, block, size)
		}
		processes = c.mul(processes, p)
	}
	if c.overflow {
		return ErrOverflow
	}
	if s.Rank < 0 || s.Rank >= processes {
		return fmt.Errorf("rank %d is not one of %d processes", s.Rank, processes)
	}
	return nil
}

// block returns the elements in one block of dimension d.
func (s *Spec) block(d int) int {
	switch {
	case s.Distributions[d] == None:
		return s.Sizes[d]
	case s.Blocks[d] != DefaultBlock:
		return s.Blocks[d]
	case s.Distributions[d] == Block:
		return (s.Sizes[d]-1)/s.Grid[d] + 1
	}
	return 1
}

// A share is the indices of one dimension that a type selects: count blocks of
// length from first, stride apart, and then a shorter block of tail.
type share struct{ first, count, length, stride, tail int }

func (s *Spec) share(d int) share {
	if s.Kind == KindSubarray {
		return share{first: s.Starts[d], count: 1, length: s.Subsizes[d]}
	}
	coordinate := s.Rank
	for _, p := range s.Grid[d+1:] {
		coordinate /= p
	}
	block := s.block(d)
	coordinate %= s.Grid[d]
	first := coordinate * block
	stride := s.Grid[d] * block
	left := max(s.Sizes[d]-first, 0)
	count := left / stride
	tail := left % stride
	if tail >= block {
		count++
		tail = 0
	}
	return share{first, count, block, stride, tail}
}

// plainArray builds the array from simpler constructors, a dimension at a time and
// from the fastest. The result has an error only if it overflows.
func (s *Spec) plainArray() Type {
	var c checked
	t := s.Types[0]
	for i := range s.Sizes {
		d := i
		if s.Order == RowMajor {
			d = len(s.Sizes) - 1 - i
		}
		t = s.share(d).of(t, s.Sizes[d], &c)
	}
	if c.overflow {
		return refused(ErrOverflow)
	}
	return t
}

// of returns the type that selects the share from size elements of old.
func (sh share) of(old Type, size int, c *checked) Type {
	tailStart := c.add(sh.first, c.mul(sh.count, sh.stride))
	wholeBlocks := level(Spec{Kind: KindVector, Count: sh.count, Length: sh.length, Stride: sh.stride, Types: []Type{old}}, c)
	selected := level(Spec{
		Kind:          KindStruct,
		Types:         []Type{wholeBlocks, old},
		Lengths:       []int{1, sh.tail},
		Displacements: []int{c.mul(sh.first, old.Extent()), c.mul(tailStart, old.Extent())},
	}, c)
	return level(Spec{Kind: KindResized, Extent: c.mul(size, old.Extent()), Types: []Type{selected}}, c)
}

// level is New for a type that stands for a part of an array, and so does not count
// towards MaxDepth.
func level(s Spec, c *checked) Type {
	n := &node{spec: s}
	if err := n.measure(); err != nil {
		c.overflow = true
	}
	return Type{n}
}
