package table

import (
	"os"
	"path/filepath"
	"testing"
)

func writePage(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "page.md")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestRewritesOneTableAndKeepsTheRest(t *testing.T) {
	const before = "# Title\n<!-- table sort-all -->\nkept\n<!-- end -->\nprose\n<!-- table sort -->\n"
	const after = "<!-- end -->\nmore prose\n"
	path := writePage(t, before+"old\n"+after)

	var table Table
	table.Uses("A 1", "B 2", "A 1")
	table.Header("n", "time")
	table.Row("a|b", "2s")
	table.Note("The least is %d.", 2)
	if err := rewrite(path, "sort", table.markdown("2 CPUs")); err != nil {
		t.Fatal(err)
	}

	const want = "Measured on 2 CPUs, with A 1; B 2.\n\n| n | time |\n|---|---|\n| a\\|b | 2s |\n\nThe least is 2.\n\n"
	got, err := os.ReadFile(path)
	if err != nil || string(got) != before+want+after {
		t.Errorf("got %s (%v)", got, err)
	}
}

func TestRefusesAPageWithoutItsComments(t *testing.T) {
	for _, text := range []string{
		"<!-- table scan -->\n<!-- end -->\n",
		"<!-- table sort -->\n",
		"<!-- table sort -->\nprose\n<!-- table scan -->\n<!-- end -->\n",
	} {
		if rewrite(writePage(t, text), "sort", "new") == nil {
			t.Errorf("rewrote %q", text)
		}
	}
}
