package limit

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
)

// nanoseconds gives the units of time. Micro has two letters that look alike.
var nanoseconds = map[string]float64{
	"ns": 1, "nsec": 1, "us": 1e3, "µs": 1e3, "μs": 1e3, "usec": 1e3, "ms": 1e6, "msec": 1e6, "s": 1e9, "sec": 1e9,
}

var prefixes = map[string]float64{
	"": 1, "k": 1e3, "K": 1e3, "M": 1e6, "G": 1e9, "T": 1e12, "P": 1e15,
	"Ki": 1 << 10, "Mi": 1 << 20, "Gi": 1 << 30, "Ti": 1 << 40,
}

// A rate is one family of units, after the prefix.
type rate struct {
	spellings *regexp.Regexp
	// unit is that of [bench.Work], and factor how many of it one of these is.
	unit   string
	factor float64
}

// The case of a B matters, since it tells bytes from bits.
var rates = []rate{
	{regexp.MustCompile(`^(?i:flops?/s(ec)?|flops)$`), bench.GigaflopRate, 1e-9},
	{regexp.MustCompile(`^(B|(?i:bytes?))(/s(ec)?|ps)$`), "B/s", 1},
	{regexp.MustCompile(`^(b|(?i:bits?))(/s(ec)?|ps)$`), "B/s", 1.0 / 8},
	{regexp.MustCompile(`^(?i:keys?)/s(ec)?$`), "keys/s", 1},
	{regexp.MustCompile(`^(?i:msgs?|messages)/s(ec)?$`), "msg/s", 1},
}

// parseUnit returns the unit of [bench.Work] that a written one measures, or "" for a
// time in nanoseconds, and how many of those it is.
func parseUnit(written string) (factor float64, unit string, err error) {
	if factor, isTime := nanoseconds[written]; isTime {
		return factor, "", nil
	}
	for prefix, multiple := range prefixes {
		rest, found := strings.CutPrefix(written, prefix)
		for _, r := range rates {
			if found && r.spellings.MatchString(rest) {
				return multiple * r.factor, r.unit, nil
			}
		}
	}
	return 0, "", fmt.Errorf("unknown unit %q; write ns, us, ms or s, or a rate such as TFLOP/s, GB/s, GiB/s, Gbit/s, Mkeys/s or Mmsg/s", written)
}
