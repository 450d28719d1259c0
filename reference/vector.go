package reference

// Generate sets out[i] = at(i). It is the oracle of every vector operation whose
// outputs are independent of each other, such as copy, fill and gather.
func Generate[T any](out []T, at func(i int) T) {
	for i := range out {
		out[i] = at(i)
	}
}

// Scatter sets out[index[i]] = in[i].
func Scatter[T any](out, in []T, index []uint32) {
	for i, x := range in {
		out[index[i]] = x
	}
}

// Unique copies the first of each run of equal elements to the front of out, and
// returns their number.
func Unique[T Ordered](out, in []T) (count int) {
	for i, x := range in {
		if i == 0 || x != in[i-1] {
			out[count] = x
			count++
		}
	}
	return count
}

// Find returns the index of the first element that equals value, or len(in).
func Find[T Ordered](in []T, value T) (i int) {
	for i < len(in) && in[i] != value {
		i++
	}
	return i
}

// MinElement returns the index of the first least element, or 0 if there is none.
func MinElement[T Ordered](in []T) (best int) {
	for i, x := range in {
		if x < in[best] {
			best = i
		}
	}
	return best
}

// MaxElement is [MinElement] for the first greatest element.
func MaxElement[T Ordered](in []T) (best int) {
	for i, x := range in {
		if x > in[best] {
			best = i
		}
	}
	return best
}

// Total returns at(0) + … + at(n−1). Integers wrap.
func Total[T Ordered](n int, at func(i int) T) (sum T) {
	for i := range n {
		sum += at(i)
	}
	return sum
}
