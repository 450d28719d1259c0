// Package workload is benchmarks of the kinds that Go projects have, for gatetrials to gate.
package workload

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var text = strings.Repeat("the quick brown fox, 1234 times; ", 30)

func BenchmarkSort(b *testing.B) {
	for _, n := range []int{100, 1000} {
		b.Run(fmt.Sprint("n=", n), func(b *testing.B) {
			input := rand.New(rand.NewPCG(1, 2)).Perm(n)
			work := make([]int, n)
			for b.Loop() {
				copy(work, input)
				slices.Sort(work)
			}
		})
	}
}

func BenchmarkHash(b *testing.B) {
	data := []byte(text)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		sha256.Sum256(data)
	}
}

func BenchmarkMarshal(b *testing.B) {
	words := strings.Fields(text)
	for b.Loop() {
		if _, err := json.Marshal(words); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkMap(b *testing.B) {
	for b.Loop() {
		squares := map[int]int{}
		for i := range 200 {
			squares[i] = i * i
		}
	}
}

func BenchmarkFields(b *testing.B) {
	for b.Loop() {
		strings.Fields(text)
	}
}

func BenchmarkRegexp(b *testing.B) {
	number := regexp.MustCompile(`\d+ times`)
	for b.Loop() {
		number.MatchString(text)
	}
}

func BenchmarkParseFloat(b *testing.B) {
	for b.Loop() {
		if _, err := strconv.ParseFloat("3.14159265e8", 64); err != nil {
			b.Fatal(err)
		}
	}
}
