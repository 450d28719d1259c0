package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/hpcbench/hpcbench/faults"
)

// Catalogue prints all that is known of some faults.
func Catalogue(w io.Writer, listed []*faults.Fault) {
	if len(listed) == 0 {
		fmt.Fprintln(w, "No fault is known.")
	}
	for i, f := range listed {
		if i > 0 {
			fmt.Fprintln(w)
		}
		fmt.Fprintf(w, "%s (%s)\n", f.Name, f.Harm())
		Paragraph(w, "  ", f.Summary)
		field := func(name, text string) { Paragraph(w, fmt.Sprintf("  %-12s", name+":"), text) }
		field("workaround", cmp.Or(f.Workaround, "none known"))
		field("seen in", strings.Join(f.With, ", "))
		field("not in", strings.Join(f.Without, ", "))
		field("upstream", cmp.Or(f.Upstream, "no report known"))
		field("note", f.Note)
		field("case", f.Witness())
	}
}
