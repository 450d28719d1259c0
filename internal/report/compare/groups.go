package compare

// groups holds values by key, and remembers the order of the keys. The zero value is ready.
type groups[K comparable, V any] struct {
	keys   []K
	values map[K][]V
}

func groupBy[K comparable, V any](values []V, key func(V) K) *groups[K, V] {
	g := &groups[K, V]{}
	for _, v := range values {
		g.add(key(v), v)
	}
	return g
}

func (g *groups[K, V]) add(key K, v V) {
	if g.values == nil {
		g.values = map[K][]V{}
	}
	if g.values[key] == nil {
		g.keys = append(g.keys, key)
	}
	g.values[key] = append(g.values[key], v)
}

// all is an iterator over the groups, in order.
func (g *groups[K, V]) all(yield func(K, []V) bool) {
	for _, key := range g.keys {
		if !yield(key, g.values[key]) {
			return
		}
	}
}

// where returns a new slice of the values that are wanted.
func where[V any](values []V, wanted func(V) bool) []V {
	var kept []V
	for _, v := range values {
		if wanted(v) {
			kept = append(kept, v)
		}
	}
	return kept
}

// each returns what a function gives for each value.
func each[V, R any](values []V, f func(V) R) []R {
	mapped := make([]R, len(values))
	for i, v := range values {
		mapped[i] = f(v)
	}
	return mapped
}
