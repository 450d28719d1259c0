package cuda

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// toolkits lists the folders that may hold a CUDA toolkit, the likeliest first.
func toolkits() []string {
	var beside string
	if nvcc, err := exec.LookPath("nvcc"); err == nil {
		nvcc, _ = filepath.EvalSymlinks(nvcc)
		beside = filepath.Dir(filepath.Dir(nvcc))
	}
	roots := []string{os.Getenv("CUDA_HOME"), os.Getenv("CUDA_PATH"), beside, "/usr/local/cuda"}
	return slices.DeleteFunc(roots, isRelative)
}

func isRelative(root string) bool { return !filepath.IsAbs(root) }

// Nvcc returns the path of CUDA's compiler: the one on PATH, or else that of a
// toolkit. It returns an *[Absent] if there is none.
func Nvcc() (string, error) {
	candidates := []string{"nvcc"}
	for _, root := range toolkits() {
		candidates = append(candidates, filepath.Join(root, "bin", "nvcc"))
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", &Absent{Reason: "no nvcc", Fix: "install the CUDA toolkit, and put nvcc on PATH or set CUDA_HOME"}
}
