package benchtest

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Blocks returns the code of one language in a Markdown file, which must have some.
func Blocks(t testing.TB, path, language string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var code strings.Builder
	for _, block := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```").FindAllSubmatch(text, -1) {
		code.Write(block[1])
	}
	if code.Len() == 0 {
		t.Fatalf("%s has no block of %s", path, language)
	}
	return code.String()
}

// Shell runs a script in a folder, up to its first command that fails, with
// hpcbench on the path and env added to the environment.
func Shell(t testing.TB, dir, script string, env ...string) Result {
	t.Helper()
	bin := t.TempDir()
	if err := os.Symlink(Binary(t), filepath.Join(bin, "hpcbench")); err != nil {
		t.Fatal(err)
	}
	env = append(env, "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	return Command(t, env, "sh", "-ec", `cd "$1"`+"\n"+script, "sh", dir)
}
