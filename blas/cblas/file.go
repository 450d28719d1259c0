package cblas

import (
	"cmp"
	"debug/elf"
	"fmt"
)

// A File is the names that a library defines. It tells which functions a [Library] of the
// same file calls, and loads nothing.
type File map[string]bool

// ReadFile reads the names of a library. One that cannot be read has none.
func ReadFile(path string) File {
	file, err := elf.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close() //nolint:errcheck // it was only read
	symbols, _ := file.DynamicSymbols()
	defined := File{}
	for _, s := range symbols {
		defined[s.Name] = s.Section != elf.SHN_UNDEF
	}
	return defined
}

// Gemm names the gemm of a type, whose letter is s, d, c or z. With onlyFortran it answers for
// [Library.Fortran]. It reports whether the routine has Fortran's interface, which it takes
// for granted if the file defines no gemm.
func (f File) Gemm(letter rune, onlyFortran bool) (name string, isFortran bool) {
	if name := f.function(fmt.Sprintf(string(cblasAPI), letter)); name != "" && !onlyFortran {
		return name, false
	}
	usual := fmt.Sprintf(string(fortranAPI), letter)
	return cmp.Or(f.function(usual), usual), true
}

// ThreadSetter names the function that [Library.SetThreads] calls, or returns "".
func (f File) ThreadSetter() string {
	for _, setter := range threadSetters {
		if name := f.function(setter); name != "" {
			return name
		}
	}
	return ""
}

func (f File) function(name string) string {
	for _, spelling := range spellings(name) {
		if f[spelling] {
			return spelling
		}
	}
	return ""
}
