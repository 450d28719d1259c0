package cblas

import (
	"debug/elf"
	"fmt"
	"slices"
)

// RoutineIn names the gemm that a [Library] of a file calls, without loading the file. The
// letter gives the type: s, d, c or z. With onlyFortran it answers for [Library.Fortran].
// It reports whether the routine has Fortran's interface, as any BLAS that it cannot read does.
func RoutineIn(path string, letter rune, onlyFortran bool) (name string, isFortran bool) {
	var symbols []elf.Symbol
	if file, err := elf.Open(path); err == nil {
		symbols, _ = file.DynamicSymbols() // Without them, no routine is found below.
		_ = file.Close()
	}
	apis := []api{cblasAPI, fortranAPI}
	if onlyFortran {
		apis = apis[1:]
	}
	for _, api := range apis {
		for _, name := range spellings(fmt.Sprintf(string(api), letter)) {
			if slices.ContainsFunc(symbols, func(s elf.Symbol) bool { return s.Name == name && s.Section != elf.SHN_UNDEF }) {
				return name, api == fortranAPI
			}
		}
	}
	return fmt.Sprintf(string(fortranAPI), letter), true
}
