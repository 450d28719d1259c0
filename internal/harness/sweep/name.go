package sweep

import (
	"fmt"
	"slices"
	"strings"
)

// MaxName is the most bytes in a case's name, so that any name fits a request
// to a worker.
const MaxName = 16 << 10

// ParseName splits Suite/axis=value/... into its suite and its values. The
// prefix Benchmark of a results file may stay on.
func ParseName(name string) (suite string, values map[string]string, err error) {
	if len(name) > MaxName {
		return "", nil, fmt.Errorf("a name of %d bytes is too long; the limit is %d", len(name), MaxName)
	}
	parts := strings.Split(strings.TrimSpace(name), "/")
	values = make(map[string]string, len(parts))
	for _, part := range parts[1:] {
		axis, value, _ := strings.Cut(part, "=")
		if axis == "" || value == "" {
			return "", nil, fmt.Errorf("%q is not of the form AXIS=VALUE", part)
		}
		if _, twice := values[axis]; twice {
			return "", nil, fmt.Errorf("the axis %s is given twice", axis)
		}
		values[axis] = value
	}
	return strings.TrimPrefix(parts[0], "Benchmark"), values, nil
}

// WithoutNodes returns a name without the axis nodes. A result has that axis even
// if its case did not, when the launcher spread its ranks over several hosts.
func WithoutNodes(name string) string {
	parts := strings.Split(name, "/")
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return strings.HasPrefix(part, "nodes=") }), "/")
}
