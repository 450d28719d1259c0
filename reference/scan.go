package reference

// Fold returns carry ⊕ in[0] ⊕ … ⊕ in[n-1]. Here and in the scans, carry is the
// fold of all earlier elements. For a whole array it is the identity.
func (op Operator[T]) Fold(carry T, in []T) T {
	for _, x := range in {
		carry = op.Combine(carry, x)
	}
	return carry
}

// InclusiveScan sets out[i] = carry ⊕ in[0] ⊕ … ⊕ in[i], and returns the carry
// for what follows. Each scan may work in place.
func (op Operator[T]) InclusiveScan(carry T, out, in []T) T {
	for i, x := range in {
		carry = op.Combine(carry, x)
		out[i] = carry
	}
	return carry
}

// ExclusiveScan sets out[i] = carry ⊕ in[0] ⊕ … ⊕ in[i-1], and returns the carry
// for what follows.
func (op Operator[T]) ExclusiveScan(carry T, out, in []T) T {
	for i, x := range in {
		out[i] = carry
		carry = op.Combine(carry, x)
	}
	return carry
}

// SegmentedScan is an inclusive scan that starts afresh wherever heads is not 0.
func (op Operator[T]) SegmentedScan(carry T, out, in []T, heads []uint8) T {
	for i, x := range in {
		if heads[i] != 0 {
			carry = op.Identity
		}
		carry = op.Combine(carry, x)
		out[i] = carry
	}
	return carry
}
