package results

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// ExpandArgument reads [LABEL=]PATH, where a folder stands for the .txt files in it.
func ExpandArgument(arg string) (label string, paths []string, err error) {
	label, path := splitLabel(arg)
	files, err := os.ReadDir(path)
	if err != nil {
		return label, []string{path}, nil //nolint:nilerr // the path is no folder, and reading it says the rest
	}
	for _, file := range files {
		if !file.IsDir() && filepath.Ext(file.Name()) == ".txt" {
			paths = append(paths, filepath.Join(path, file.Name()))
		}
	}
	if paths == nil {
		return "", nil, fmt.Errorf("the folder %s holds no results files; their names end in .txt", path)
	}
	return label, paths, nil
}

// splitLabel takes for the path the longest that exists, since a label may hold = itself.
func splitLabel(arg string) (label, path string) {
	path = arg
	for i := range arg {
		if arg[i] != '=' {
			continue
		}
		if _, err := os.Stat(path); err == nil {
			break
		}
		label = arg[:i]
		path = arg[i+1:]
	}
	return label, path
}

// Stem returns the name of the file without its folder and its extension.
func (f *File) Stem() string { return strings.TrimSuffix(filepath.Base(f.Path), filepath.Ext(f.Path)) }
