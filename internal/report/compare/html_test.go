package compare_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
	"github.com/hpcbench/hpcbench/internal/testkit/pagetest"
)

func page(t *testing.T, args ...string) string {
	t.Helper()
	return run(t, append(args, "--format", "html")...)
}

// chartWith returns the SVG of a page's chart that has a title.
func chartWith(t *testing.T, page, title string) string {
	t.Helper()
	_, rest, found := strings.Cut(page, `aria-label="`+title+`"`)
	if !found {
		t.Fatalf("the page has no chart %q", title)
	}
	svg, _, _ := strings.Cut(rest, "</svg>")
	return svg
}

func TestThePageIsSelfContainedAndInOrder(t *testing.T) {
	text := page(t, madeUpFiles(t, 2)...)
	if found := regexp.MustCompile(`<script|@import|url\(|\bsrc=|href="(?:[^#d]|d[^a])`).FindString(text); found != "" {
		t.Errorf("the page has %s", found)
	}
	titles := regexp.MustCompile(`<h2>.*</h2>`).FindAllString(text, -1)
	if want := "<h2>Scorecard</h2><h2>Curves</h2><h2>Libraries</h2><h2>Machines</h2><h2>All cases</h2>"; strings.Join(titles, "") != want {
		t.Errorf("the sections are %q", titles)
	}
	wantTexts(t, chartWith(t, text, "Sort type=u32"), ">go on workstation<", ">cub on accelerated-partition<", ">L3")
}

// The caches of this machine hold 4M keys, which is midway between its two sizes on a log axis.
func TestACacheIsMarkedWhereTheDataFillsIt(t *testing.T) {
	text := "# caches = L3=2x8192KiB\n" +
		sixSamples("Sort/impl=go/type=u32/n=1048576", 1e6, 1<<20, "keys/s") + sixSamples("Sort/impl=go/type=u32/n=16777216", 2e7, 16<<20, "keys/s")
	svg := chartWith(t, page(t, write(t, "a.txt", text+"PASS\n")), "Sort type=u32")
	var mark, left, right, y float64
	if _, err := fmt.Sscanf(regexp.MustCompile(`M[^"]*" style="[^"]*#5A5A5A`).FindString(svg), "M%f,", &mark); err != nil {
		t.Fatal(err, svg)
	}
	if _, err := fmt.Sscanf(regexp.MustCompile(`M[^"]*" style="[^"]*#0072B2`).FindString(svg), "M%f,%fL%f,", &left, &y, &right); err != nil {
		t.Fatal(err, svg)
	}
	if share := (mark - left) / (right - left); share < 0.499 || share > 0.501 {
		t.Errorf("the mark is at %v, between %v and %v", mark, left, right)
	}
}

func TestAColourMeansTheSameInEveryChart(t *testing.T) {
	legendEntry := regexp.MustCompile(`(?s)stroke:(#\w+);stroke-width:1.6[^>]*>\s*<path[^>]*>\s*(?:<path[^>]*>\s*)?<text[^>]*>([^<:]*?)(?: on .*?|: .*?| ranks.*?)?</text>`)
	for _, machines := range []int{1, 2, 6} {
		meanings := map[string]string{}
		for _, m := range legendEntry.FindAllStringSubmatch(page(t, madeUpFiles(t, machines)...), -1) {
			if meaning := meanings[m[1]]; meaning != "" && meaning != m[2] {
				t.Errorf("of %d machines, %s is both %s and %s", machines, m[1], meaning, m[2])
			}
			meanings[m[1]] = m[2]
		}
		if len(meanings) < 6 {
			t.Errorf("%d machines have the colours %v", machines, meanings)
		}
	}
}

// With go test -artifacts, the pages stay for a look.
func TestNoTextIsClippedOrOverlaps(t *testing.T) {
	benchtest.Slow(t)
	pages := map[string]string{
		"1-machine":  page(t, madeUpFiles(t, 1)...),
		"2-machines": page(t, madeUpFiles(t, 2)...),
		"6-machines": page(t, madeUpFiles(t, 6)...),
		"6-by-impl":  page(t, append(madeUpFiles(t, 6), "--by", "impl", "--suite", "sort")...),
		"recorded":   page(t, "../../../results"),
		"markup":     page(t, runs, markupLabel+"="+write(t, "run.txt", markupRun)),
		"hosts":      page(t, hostsFile(t, 64)),
		"links":      page(t, linksFile(t, 8, "<i>a-long-name-of-a-host-%02d.example.org")),
		"history":    page(t, append(historyFiles(t), "--history")...),
	}
	for name, text := range pages {
		if err := os.WriteFile(filepath.Join(t.ArtifactDir(), name+".html"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	// This page shows that the probe can fail.
	pages["damaged"] = pages["hosts"] + "<style>small { margin-top: -1.2em } h1 { margin-left: -3em }</style>"
	for name, l := range pagetest.LayOut(t, pages) {
		if strings.HasPrefix(name, "damaged") {
			for _, kind := range []string{"clipped", "overlapping"} {
				if !slices.ContainsFunc(l.Faults, func(fault string) bool { return strings.HasPrefix(fault, kind) }) {
					t.Errorf("%s: nothing is found %s among %q", name, kind, l.Faults)
				}
			}
		} else if len(l.Faults) > 0 || l.Injected > 0 || l.Texts < 40 {
			t.Errorf("%s: %+v", name, l)
		}
	}
}
