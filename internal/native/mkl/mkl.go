// Package mkl holds what two bindings of MKL share: that of the BLAS, and that of FFTW.
package mkl

import "github.com/hpcbench/hpcbench/native"

// Sequential reports whether a library is MKL with its sequential layer, which
// stays on one thread when it is told to use two.
func Sequential(library *native.Library) bool {
	var getThreads, setThreads, getDynamic, setDynamic native.Symbol
	err := library.Bind(map[string]*native.Symbol{
		"MKL_Get_Max_Threads": &getThreads, "MKL_Set_Num_Threads": &setThreads,
		"MKL_Get_Dynamic": &getDynamic, "MKL_Set_Dynamic": &setDynamic,
	})
	if err != nil {
		return false
	}
	// In its dynamic mode, MKL holds its threads to the number of cores.
	dynamic := int32(getDynamic.Call())
	setDynamic.Call(native.Int(0))
	threads := int32(getThreads.Call())
	setThreads.Call(native.Int(2))
	sequential := int32(getThreads.Call()) == 1
	setThreads.Call(native.Int(threads))
	setDynamic.Call(native.Int(dynamic))
	return sequential
}
