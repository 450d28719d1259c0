package cuda

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/native"
)

// A Component is a library of the toolkit.
type Component struct {
	API
	Name string // cuBLAS
	// Sonames are those of CUDA 12 and 13, by that number.
	Sonames map[int]string

	getProperty *Function
	properties  []int32
}

// NewComponent declares a library, and the function that tells its version.
func NewComponent(name string, sonames map[int]string, api API) *Component {
	c := &Component{API: api, Name: name, Sonames: sonames}
	c.getProperty = c.Declare(strings.ToLower(name)+"GetProperty", "libraryPropertyType, int *")
	c.properties = []int32{c.Constant("MAJOR_VERSION", 0), c.Constant("MINOR_VERSION", 1), c.Constant("PATCH_LEVEL", 2)}
	return c
}

// A Release describes a loaded component.
type Release struct {
	Version string // cuBLAS 13.1.0
	Path    string
}

// Load binds the component in the newest version that the driver supports: the
// one that the dynamic loader finds, or else that of a toolkit. It returns an
// *[Absent] if there is none, or only one that is too new.
func (c *Component) Load(d Driver) (Release, error) {
	library, err := c.open(d)
	if err != nil {
		return Release{}, err
	}
	if err := c.Bind(library); err != nil {
		return Release{}, err
	}
	var parts [3]int32
	for i, property := range c.properties {
		if err := c.getProperty.Do(native.Int(property), native.Ptr(&parts[i])); err != nil {
			return Release{}, err
		}
	}
	return Release{fmt.Sprintf("%s %d.%d.%d", c.Name, parts[0], parts[1], parts[2]), library.Path()}, nil
}

func (c *Component) open(d Driver) (*native.Library, error) {
	var usable, newer []string
	for _, major := range []int{13, 12} {
		if major <= d.CUDA.Major() {
			usable = append(usable, c.Sonames[major])
		} else {
			newer = append(newer, c.Sonames[major])
		}
	}
	if library, err := Find(usable); !errors.Is(err, native.ErrNotFound) {
		return library, err
	}
	if _, err := Find(newer); err == nil {
		return nil, d.TooOld("the installed "+c.Name, d.CUDA.Major()+1)
	}
	return nil, &Absent{
		Reason: "no " + c.Name,
		Fix:    fmt.Sprintf("install the CUDA toolkit, and set CUDA_HOME or put %s on LD_LIBRARY_PATH", usable[0]),
	}
}

// Find opens the first of some libraries that the dynamic loader finds, or else one under a
// root that is not empty, or else that of a toolkit.
func Find(sonames []string, roots ...string) (*native.Library, error) {
	library, err := native.Open("", native.Local, sonames...)
	if !errors.Is(err, native.ErrNotFound) {
		return library, err
	}
	for _, root := range slices.Concat(slices.DeleteFunc(roots, isRelative), toolkits()) {
		for _, dir := range []string{"lib64", "lib"} {
			for _, soname := range sonames {
				if library, err := native.Open(filepath.Join(root, dir, soname), native.Local); !errors.Is(err, native.ErrNotFound) {
					return library, err
				}
			}
		}
	}
	return nil, err
}
