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

// WithWisdom calls plan with the wisdom that its first call for this key, library
// and CPU left in the user's cache, and with no other. So every process gets the
// same plan, and only the first measures; plan is told whether it is that one.
func (p *Precision) WithWisdom(key string, plan func(first bool) error) error {
	if !p.HasWisdom() {
		return plan(false)
	}
	name := cache.Name("wisdom-*.txt", p.Origin, p.Version, processor(), key)
	p.ForgetWisdom()
	if path := cache.Find(name); path != "" && int32(p.importWisdom.Call(native.String(path))) != 0 {
		return plan(false)
	}
	if err := plan(true); err != nil {
		return err
	}
	_, err := cache.Store(name, func(temporary string) error {
		if int32(p.exportWisdom.Call(native.String(temporary))) == 0 {
			return fmt.Errorf("cannot write FFTW's wisdom to %s; is the disk full?", temporary)
		}
		return nil
	})
	return err
}

// processor tells apart the kinds of CPU that share a home folder.
var processor = sync.OnceValue(func() string {
	text, _ := os.ReadFile("/proc/cpuinfo")
	first, _, _ := strings.Cut(string(text), "\n\n")
	return strings.Join(regexp.MustCompile(`(?m)^(model|cpu family|cache size|CPU implementer|CPU part).*`).FindAllString(first, -1), "\n")
})
