package bench

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// MaxSize is the largest size, and the largest product of a shape's sizes. It
// is far above any memory, and leaves room in an int for a count of bytes.
const MaxSize = 1 << 52

var sizeSyntax = regexp.MustCompile(`^(?:(\d+)\^(\d+)|(\d+(?:\.\d+)?(?:[eE]\+?\d+)?)([kKmMgGtT]?))$`)

// ParseSize reads a whole number such as 4096, 4K, 2^12 or 1e6. K, M, G and T
// are powers of 1024.
func ParseSize(s string) (int, error) {
	if n, err := strconv.ParseUint(s, 10, 52); err == nil {
		return int(n), nil
	}
	m := sizeSyntax.FindStringSubmatch(s)
	if m == nil {
		if strings.HasPrefix(s, "-") {
			return 0, fmt.Errorf("size %s is negative", s)
		}
		return 0, fmt.Errorf("%q is not a size; write 4096, 4K, 2^12 or 1e6", s)
	}
	// The syntax leaves only overflow to go wrong, which gives +Inf.
	number := func(s string) float64 {
		f, _ := strconv.ParseFloat(s, 64)
		return f
	}
	base, exponent, decimal, suffix := m[1], m[2], m[3], m[4]
	size := number(decimal)
	if base != "" {
		size = math.Pow(number(base), number(exponent))
	} else if suffix != "" {
		size = math.Ldexp(size, 10*(1+strings.Index("KMGT", strings.ToUpper(suffix))))
	}
	if size > MaxSize {
		return 0, fmt.Errorf("size %s is too large; the limit is 2^52", s)
	}
	if size != math.Trunc(size) {
		return 0, fmt.Errorf("size %s is not a whole number", s)
	}
	return int(size), nil
}

// ParseShape reads sizes joined by x, such as 64x64x1K.
func ParseShape(s string) ([]int, error) {
	var shape []int
	product := 1.0
	for part := range strings.SplitSeq(s, "x") {
		n, err := ParseSize(part)
		if err != nil {
			return nil, err
		}
		product *= float64(max(n, 1))
		if product > MaxSize {
			return nil, fmt.Errorf("shape %s is too large; the limit for its product is 2^52", s)
		}
		shape = append(shape, n)
	}
	return shape, nil
}

// FormatShape spells a shape as a case's name does.
func FormatShape(shape []int) string {
	parts := make([]string, len(shape))
	for i, n := range shape {
		parts[i] = strconv.Itoa(n)
	}
	return strings.Join(parts, "x")
}
