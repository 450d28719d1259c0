// Package linkmap shows the matrices of a run on each link: as tables, as sentences that
// name what is slow, and as heat maps. It also reads them back from a results file.
package linkmap

import (
	"math"

	"github.com/hpcbench/hpcbench/internal/harness/links"
	"github.com/hpcbench/hpcbench/internal/report/results"
)

// A record is a case of a file that belongs to a link.
type record struct {
	*results.Case
	name links.Name
}

// Read returns a matrix for each case that was measured on links. It passes over other cases.
func Read(cases []*results.Case) []*links.Matrix {
	var order []string
	byCase := map[string][]record{}
	for _, c := range cases {
		name, isLink := links.ParseName(c.Name)
		if !isLink {
			continue
		}
		if byCase[name.Case] == nil {
			order = append(order, name.Case)
		}
		byCase[name.Case] = append(byCase[name.Case], record{c, name})
	}
	var matrices []*links.Matrix
	for _, name := range order {
		matrices = append(matrices, matrixOf(name, byCase[name]))
	}
	return matrices
}

func matrixOf(name string, records []record) *links.Matrix {
	m := links.NewMatrix(name, 0, nil)
	index := map[string]int{}
	hostIndex := func(host string) int {
		if _, known := index[host]; !known {
			index[host] = len(m.Hosts)
			m.Hosts = append(m.Hosts, host)
		}
		return index[host]
	}
	// A file lists its links by sender, in the order of the job's hosts.
	for _, r := range records {
		hostIndex(r.name.From)
	}
	for _, r := range records {
		pair := links.Pair{From: hostIndex(r.name.From), To: hostIndex(r.name.To)}
		if !r.Timed() {
			m.Fail(pair)
			continue
		}
		for _, time := range r.Times {
			m.Add(pair, r.name.Stage, time)
		}
		if rate := r.Rate(); rate.Unit == "B/s" {
			m.Bytes = bytesOf(rate.Values[0], r.Times[0])
		}
	}
	return m
}

// bytesOf returns what a rate moves in a time. A file has five digits of each, so a
// product that near a power of two is taken for it.
func bytesOf(rate, nanoseconds float64) float64 {
	bytes := rate * nanoseconds / 1e9
	power := math.Exp2(math.Round(math.Log2(bytes)))
	if math.Abs(bytes/power-1) < 1e-3 {
		return power
	}
	return bytes
}
