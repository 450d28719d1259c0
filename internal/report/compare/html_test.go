package compare_test

import (
	"encoding/json"
	"html"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

// probe reports how the browser has laid the page out.
const probe = `<script>
addEventListener("load", () => {
	const all = (selector, from = document) => [...from.querySelectorAll(selector)];
	const outside = (a, b) => a.left < b.left - 1 || a.right > b.right + 1 || a.top < b.top - 1 || a.bottom > b.bottom + 1;
	document.body.dataset.layout = JSON.stringify({
		Injected: all("i").length,
		Overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
		Headings: all("th").map(th => th.textContent),
		Best: all(".best").length,
		Charts: all("svg").map(svg => ({
			Width: svg.getBoundingClientRect().width,
			Texts: all("text", svg).map(text => text.textContent),
			Clipped: all("text", svg).filter(text => outside(text.getBoundingClientRect(), svg.getBoundingClientRect())).map(text => text.textContent),
		})),
	});
});
</script>`

type layout struct {
	Injected, Overflow, Best int
	Headings                 []string
	Charts                   []struct {
		Width          float64
		Texts, Clipped []string
	}
}

func TestPageInChromium(t *testing.T) {
	benchtest.Slow(t)
	chromium := benchtest.Program(t, "chromium")
	page := run(t, runs, markupLabel+"="+write(t, "run.txt", markupRun), "--format", "html")
	if found := regexp.MustCompile(`<script|@import|url\(|\bsrc=|href="(?:[^#d]|d[^a])`).FindString(page); found != "" {
		t.Errorf("the page is not self-contained: it has %s", found)
	}
	dir := t.TempDir()
	screenshot := filepath.Join(dir, "page.png")
	r := benchtest.Command(t, nil, chromium, "--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
		"--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir="+dir,
		"--window-size=1100,3000", "--screenshot="+screenshot, "--dump-dom", "file://"+write(t, "page.html", page+probe))
	reported := regexp.MustCompile(`data-layout="([^"]*)"`).FindStringSubmatch(r.Stdout)
	var l layout
	if reported == nil || json.Unmarshal([]byte(html.UnescapeString(reported[1])), &l) != nil {
		t.Fatal(r)
	}
	if l.Injected > 0 || l.Overflow > 0 || l.Best == 0 || !slices.Contains(l.Headings, markupLabel) {
		t.Errorf("layout %+v", l)
	}
	var charts []string
	for _, chart := range l.Charts {
		if chart.Width < 400 || len(chart.Clipped) > 0 {
			t.Errorf("chart %+v", chart)
		}
		charts = append(charts, "\n"+strings.Join(chart.Texts, "\n")+"\n")
	}
	for _, texts := range [][]string{
		{"Gemm type=f64", "size n", "GFLOP/s", "16", "1K", "go on first", "blas on first", "go on second", "blas on second"},
		{"Sort type=u32 n=1048576", "ranks", "mpi on first", "mpi on second"},
		{"Sort type=u32 n=1048576", "threads", "go on first"},
	} {
		if !slices.ContainsFunc(charts, func(chart string) bool {
			return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(chart, "\n"+text+"\n") })
		}) {
			t.Errorf("no chart has %q among %q", texts, charts)
		}
	}
	// The second colour of the palette is in the charts alone.
	if n := pixels(t, screenshot, color.RGBA{0xd5, 0x5e, 0x00, 0xff}); n < 200 {
		t.Errorf("the lines of blas cover %d pixels", n)
	}
}

// pixels counts those of one colour in an image.
func pixels(t *testing.T, path string, colour color.RGBA) (n int) {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close() //nolint:errcheck // it was only read
	image, err := png.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	for y := range image.Bounds().Dy() {
		for x := range image.Bounds().Dx() {
			if color.RGBAModel.Convert(image.At(x, y)) == colour {
				n++
			}
		}
	}
	return n
}
