package gonumblas_test

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/hpcbench/hpcbench/blas/gonumblas"
)

func ExampleUse() {
	gonumblas.Use()

	a := mat.NewDense(2, 3, []float64{1, 2, 3, 4, 5, 6})
	var c mat.Dense
	c.Mul(a, a.T())
	fmt.Println(c.RawMatrix().Data)
	// Output: [14 32 32 77]
}
