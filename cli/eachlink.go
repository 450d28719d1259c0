package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/harness/links"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/report"
	"github.com/hpcbench/hpcbench/internal/report/linkmap"
	"github.com/hpcbench/hpcbench/suites"
)

// eachLinkFlags are --each-link, and the flag that only it has.
type eachLinkFlags struct {
	on       bool
	partners int
}

func (f *eachLinkFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.on, "each-link", false, "measure latency and bandwidth between pairs of hosts, and name slow links and hosts")
	flags.IntVar(&f.partners, "partners", 0, "with --each-link, each host meets `N` others (default: all, or on a large job a sample)")
}

// settleLinks checks the flags of a run on each link, which has one round by default.
func (f *runFlags) settleLinks(cmd *cobra.Command) error {
	changed := cmd.Flags().Changed
	switch {
	case changed("partners") && !f.eachLink.on:
		return errors.New("--partners is for --each-link")
	case changed("partners") && f.eachLink.partners < 3:
		return errors.New("--partners must be at least 3, to tell a slow host from a slow link")
	case f.eachLink.on && f.eachNode.on:
		return errors.New("--each-link and --each-node are separate runs; give one of them")
	case f.eachLink.on && !changed("count"):
		f.schedule.Rounds = 1
	}
	return nil
}

// selectOnLinks returns the cases of a run on each link.
func (s *session) selectOnLinks() (*sweep.Selected, error) {
	if s.selection.Setting("nodes") != nil {
		return nil, errors.New("--each-link runs each case on two hosts, which --set nodes cannot change")
	}
	if s.Machine.Hosts < 2 && s.Launcher == nil && !s.inJob() {
		return nil, harness.ErrOneHost
	}
	return s.Catalog.Select(harness.OnLinks(s.selection, suites.LinkCases()))
}

// runOnLinks does the work of --each-link.
func (f *runFlags) runOnLinks(ctx context.Context, s *session) (*harness.Outcome, error) {
	job, err := s.tasksOnEachNode()
	if err != nil {
		return nil, err
	}
	plan := links.NewPlan(s.selection.Preset)
	plan.Partners = f.eachLink.partners
	plan.Rounds = f.schedule.Rounds
	plan.Sample = f.schedule.Sample
	return s.EachLink(ctx, s.selected, job, plan)
}

// deliverLinks writes the standard output of a run on each link.
func (f *runFlags) deliverLinks(s *session, o *harness.Outcome, text []byte) error {
	// A link's name is no case's, so the command repeats its case on all links.
	again := func(r *harness.Result) string {
		whole := &harness.Result{Item: r.Item, Name: r.Item.Name()}
		return f.libraries.again("run", s.Seed)(whole) + " --each-link" + s.jobFlag()
	}
	summarize := func(w io.Writer) error {
		err := linkmap.Summary(w, o.Links, links.DefaultLimits)
		report.Summary(w, o, again)
		return err
	}
	err := buffered(s.stdout, func(w io.Writer) error {
		switch f.format {
		case "table":
			return summarize(w)
		case "json":
			return report.JSONLines(w, append(report.Entries(o, again), report.Unexplained(o)...))
		}
		_, err := w.Write(text)
		return err
	})
	if f.format != "table" {
		return cmp.Or(err, summarize(s.stderr))
	}
	return err
}

// jobFlag returns --ranks as the user gave it, with a space before it, or "".
func (s *session) jobFlag() string {
	if !s.RanksGiven {
		return ""
	}
	return " --ranks " + strconv.Itoa(s.Machine.Ranks)
}
