package impl

import (
	"strings"

	"github.com/hpcbench/hpcbench/native"
)

// transportFact names what carries a joined job's messages.
const transportFact = "mpi-transport"

// transport returns the value of transportFact, or "" if the library does not tell.
// MPICH and its relatives choose their device when they are built.
func (l *mpiLibrary) transport() string {
	if l.World() == nil {
		return ""
	}
	if device := mpichDevice.FindStringSubmatch(l.Version()); device != nil {
		return device[1]
	}
	return openMPITransport()
}

// openMPITransport returns the components that Open MPI chose in MPI_Init, as in
// "pml ob1, btl self sm tcp". It has closed the others, and dropped their groups of
// variables. MPI_T would list those groups too, but starting it loads every component again.
// A BTL that is built into the library stays listed even if it has found no device.
func openMPITransport() string {
	findGroup := native.Interposed("mca_base_var_group_find")
	if findGroup == 0 {
		return ""
	}
	chosen := func(project, framework, candidates string) string {
		words := []string{framework}
		for name := range strings.FieldsSeq(candidates) {
			if int32(findGroup.Call(native.String(project), native.String(framework), native.String(name))) >= 0 {
				words = append(words, name)
			}
		}
		// In release 5, vader is another name of sm.
		return strings.Replace(strings.Join(words, " "), "sm vader", "sm", 1)
	}
	switch pml := chosen("ompi", "pml", "ob1 cm ucx"); pml {
	case "pml ob1":
		return pml + ", " + chosen("opal", "btl", "self sm vader smcuda tcp openib uct ofi usnic ugni portals4")
	case "pml cm":
		return pml + ", " + chosen("ompi", "mtl", "ofi psm psm2 portals4")
	case "pml ucx":
		return pml
	}
	return ""
}
