package gpu_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/gpu"
)

// A program in another module must be able to name every type that it is handed.
func TestEveryReachableTypeHasAPublicName(t *testing.T) {
	named := []reflect.Type{
		reflect.TypeFor[gpu.Device](), reflect.TypeFor[gpu.Ptr](), reflect.TypeFor[gpu.Stream](), reflect.TypeFor[gpu.Driver](),
		reflect.TypeFor[gpu.Version](), reflect.TypeFor[gpu.Error](), reflect.TypeFor[gpu.Absent](),
	}
	for _, owner := range named {
		for _, used := range typesInAPI(owner) {
			for used.Kind() == reflect.Pointer || used.Kind() == reflect.Slice {
				used = used.Elem()
			}
			if strings.Contains(used.PkgPath(), "/internal/") && !slices.Contains(named, used) {
				t.Errorf("%v exposes %v", owner, used)
			}
		}
	}
}

// typesInAPI lists the types in the exported fields and methods of a type.
func typesInAPI(owner reflect.Type) (types []reflect.Type) {
	for method := range reflect.PointerTo(owner).Methods() {
		types = slices.AppendSeq(types, method.Type.Ins())
		types = slices.AppendSeq(types, method.Type.Outs())
	}
	if owner.Kind() != reflect.Struct {
		return types
	}
	for field := range owner.Fields() {
		if field.IsExported() {
			types = append(types, field.Type)
		}
	}
	return types
}
