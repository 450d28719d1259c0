package fftw

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"

	"github.com/hpcbench/hpcbench/internal/native/cache"
	"github.com/hpcbench/hpcbench/native"
)

// HasWisdom reports whether the library keeps what its planner measured. MKL
// has the functions for it, but they do nothing.
func (p *Precision) HasWisdom() bool {
	return p.importWisdom != 0 && p.exportWisdom != 0 && p.forgetWisdom != 0 && strings.HasPrefix(p.Version, "fftw-")
}

// ForgetWisdom drops all that the planner has learnt.
func (p *Precision) ForgetWisdom() {
	if p.HasWisdom() {
		p.forgetWisdom.Call()
	}
}

// WithWisdom calls plan, and keeps what the planner learns in the user's cache, under
// the key, the library and the kind of CPU. Later calls, in any process, start from
// that wisdom and no other, so they get the same plan without measuring. The argument
// first tells plan that the cache had nothing.
func (p *Precision) WithWisdom(key string, plan func(first bool) error) error {
	if !p.HasWisdom() {
		return plan(false)
	}
	name := cache.Name("wisdom-*.txt", p.Origin, p.Version, processor(), key)
	p.ForgetWisdom()
	if p.importCached(name) {
		return plan(false)
	}
	if err := plan(true); err != nil {
		return err
	}
	_, err := cache.Store(name, p.exportTo)
	return err
}

// importCached reads the wisdom of an entry of the cache, and reports whether it could.
func (p *Precision) importCached(name string) bool {
	path := cache.Find(name)
	if path == "" {
		return false
	}
	return int32(p.importWisdom.Call(native.String(path))) != 0
}

func (p *Precision) exportTo(path string) error {
	status := int32(p.exportWisdom.Call(native.String(path)))
	if status == 0 {
		return fmt.Errorf("cannot write FFTW's wisdom to %s; is the disk full?", path)
	}
	return nil
}

// processor describes the kind of CPU, since hosts of several kinds may share a cache.
var processor = sync.OnceValue(func() string {
	text, _ := os.ReadFile("/proc/cpuinfo")
	first, _, _ := strings.Cut(string(text), "\n\n")
	facts := regexp.MustCompile(`(?m)^(model|cpu family|cache size|CPU implementer|CPU part).*`)
	return strings.Join(facts.FindAllString(first, -1), "\n")
})
