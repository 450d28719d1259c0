package gridgemm_test

import (
	"fmt"

	"github.com/hpcbench/hpcbench/mpi/gridgemm"
)

func ExampleBlockOf() {
	rows, columns := gridgemm.Shape(6)
	fmt.Println(rows, columns)
	fmt.Printf("%+v\n", gridgemm.BlockOf(100, 100, 5, rows, columns))
	// Output:
	// 3 2
	// {Top:66 Left:50 M:34 N:50}
}
