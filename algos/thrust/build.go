package thrust

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hpcbench/hpcbench/internal/native/cache"
	"github.com/hpcbench/hpcbench/internal/native/operators"
)

//go:embed shim.cu
var shim string

// compilerVariables are the environment variables that change what a compiler does.
var compilerVariables = []string{"CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "NVCC_CCBIN", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"}

// An OnCompile is called when a compilation starts, and the function that it returns is
// called when the compilation ends. That can take a minute, so a caller may want to
// tell the user, or to stop a time-out.
type OnCompile func() (done func())

// Build returns the path of a unit's shared library. If the cache lacks it, Build
// compiles the unit.
//
// The cache has two entries for a unit. The first lists the headers that the compiler
// read, under a key made of the source, the compiler and the target. The second is
// the library, whose key also has the present versions of those headers. So an edit
// to Thrust is never missed.
func (t *Toolchain) Build(u Unit, onCompile OnCompile) (string, error) {
	source, err := u.source()
	if err != nil {
		return "", err
	}
	if t.command == nil {
		return t.findKept(u, source)
	}
	key := slices.Concat([]string{source, shim, operators.Header, t.identity}, t.command, t.libraries)
	for _, name := range compilerVariables {
		key = append(key, os.Getenv(name))
	}
	name := strings.ToLower(fmt.Sprintf("thrust-%s-%s-*", t.Backend, u.Family))
	libraryOf := func(headers []string) string {
		return cache.Name(name+".so", slices.Concat(key, fileVersions(headers))...)
	}
	list := cache.Name(name+".headers", key...)
	if text, err := os.ReadFile(cache.Find(list)); err == nil {
		if library := cache.Find(libraryOf(strings.Split(string(text), "\n"))); library != "" {
			return library, nil
		}
	}

	done := onCompile()
	defer done()
	var library string
	_, err = cache.Store(list, func(newList string) error {
		scratch := filepath.Dir(newList)
		compiled, headers, err := t.compile(scratch, source)
		if err != nil {
			return err
		}
		library = filepath.Join(filepath.Dir(scratch), libraryOf(headers))
		if err := os.Rename(compiled, library); err != nil {
			return err
		}
		return os.WriteFile(newList, []byte(strings.Join(headers, "\n")), 0o600)
	})
	return library, err
}

// fileVersions tells versions of files apart as make does, by their times and sizes.
func fileVersions(paths []string) []string {
	versions := make([]string, len(paths))
	for i, path := range paths {
		if info, err := os.Stat(path); err == nil {
			versions[i] = fmt.Sprint(path, " ", info.Size(), " ", info.ModTime().UnixNano())
		}
	}
	return versions
}

// ruleWord matches a word of a make rule, in which a backslash escapes a space.
var ruleWord = regexp.MustCompile(`(?:\\.|[^\s\\])+`)

// compile makes a library in dir, and lists the files outside dir that went into it.
func (t *Toolchain) compile(dir, source string) (library string, headers []string, err error) {
	for name, text := range map[string]string{"unit.cu": source, "shim.cu": shim, "operators.h": operators.Header} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			return "", nil, err
		}
	}
	library = filepath.Join(dir, "unit.so")
	rulePath := filepath.Join(dir, "unit.d")
	args := []string{"-shared", "-MD", "-MF", rulePath, "-o", library, filepath.Join(dir, "unit.cu")}
	if _, err := t.run(append(args, t.libraries...)...); err != nil {
		return "", nil, err
	}
	rule, err := os.ReadFile(rulePath)
	if err != nil {
		return "", nil, err
	}
	return library, prerequisites(string(rule), dir), nil
}

// prerequisites returns the files that a make rule names, without those in dir.
func prerequisites(rule, dir string) []string {
	unescape := strings.NewReplacer(`\ `, " ", `\#`, "#", "$$", "$")
	var paths []string
	for _, word := range ruleWord.FindAllString(rule, -1) {
		path := unescape.Replace(word)
		if path != ":" && !strings.Contains(path, filepath.Base(dir)) {
			paths = append(paths, path)
		}
	}
	return paths
}
