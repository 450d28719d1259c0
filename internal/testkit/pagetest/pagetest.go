// Package pagetest has headless Chromium lay out web pages, and finds what a reader could not read.
package pagetest

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

//go:embed probe.js
var probe string

// A Layout is what probe.js finds in a frame.
type Layout struct {
	Faults          []string
	Texts, Injected int
}

// LayOut has Chromium lay out each page on two screens, and with its style for print
// at the width of a sheet of A4.
func LayOut(t *testing.T, pages map[string]string) map[string]Layout {
	t.Helper()
	var frames strings.Builder
	fmt.Fprintf(&frames, `<!DOCTYPE html><meta charset="utf-8"><script>%s</script>`, probe)
	for name, text := range pages {
		for width, styled := range map[int]string{800: text, 1400: text, 680: strings.Replace(text, "@media print", "@media all", 1)} {
			fmt.Fprintf(&frames, `<iframe name="%s at %d px" width="%[2]d" srcdoc="%s"></iframe>`, name, width, html.EscapeString(styled))
		}
	}
	file := filepath.Join(t.TempDir(), "frames.html")
	if err := os.WriteFile(file, []byte(frames.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	r := benchtest.Command(t, nil, benchtest.Program(t, "chromium"), "--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
		"--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir="+t.TempDir(),
		"--dump-dom", "file://"+file)
	reported := regexp.MustCompile(`data-layouts="([^"]*)"`).FindStringSubmatch(r.Stdout)
	var layouts map[string]Layout
	if reported == nil || json.Unmarshal([]byte(html.UnescapeString(reported[1])), &layouts) != nil || len(layouts) != 3*len(pages) {
		t.Fatalf("Chromium reported no layouts: %.2000s", r.Stderr)
	}
	return layouts
}
