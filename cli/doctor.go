package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"
	"golang.org/x/perf/benchunit"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cpu/machine"
	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/internal/native/cache"
	"github.com/hpcbench/hpcbench/internal/report"
)

func doctorCommand(all []*bench.Suite) *cobra.Command {
	var libraries libraryFlags
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Show what was found, what is missing or suspect, and the fix",
		Long: `Doctor loads each library as run would, and starts two MPI ranks. Its exit status is 2 if
a library is present and does not work, or was named and is absent.`,
		Example: `  hpcbench doctor
  hpcbench doctor --mpi /opt/mpich/lib/libmpi.so --launcher 'srun --mpi=pmi2 -n {ranks}'`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			h, err := libraries.harness(cmd, report.NewProgress(cmd.ErrOrStderr()))
			if err != nil {
				return err
			}
			ctx := interruptible()
			d := doctor{h, cmd.OutOrStdout()}
			d.machine()
			var broken []error
			for _, t := range h.Catalog.Targets {
				if err := d.examine(ctx, t); err != nil {
					d.line("", "BROKEN: "+err.Error())
					first, _, _ := strings.Cut(err.Error(), "\n")
					broken = append(broken, fmt.Errorf("%s does not work: %s", t.Label, first))
				}
			}
			return cmp.Or(context.Cause(ctx), errors.Join(broken...))
		},
	}
	libraries.add(cmd, all)
	return cmd
}

type doctor struct {
	*harness.Harness
	w io.Writer
}

func (d doctor) line(topic, text string) { report.Paragraph(d.w, fmt.Sprintf("%-11s ", topic), text) }

func (d doctor) machine() {
	memory, _ := machine.Memory()
	d.line("hpcbench", version())
	d.line("machine", fmt.Sprintf("%s, %s, %sB of memory available", machine.ComputeCPU(), report.Count(d.Machine.Cores, "CPU"), benchunit.Scale(memory, benchunit.Binary)))
	m := d.Machine
	d.line("presets", fmt.Sprintf("follow %s on %s, each of %s, %s, %sB of cache and %sB of memory", report.Count(m.Ranks, "rank"), report.Count(m.Hosts, "host"),
		report.Count(m.Cores, "core"), report.Count(m.NUMANodes, "NUMA node"), benchunit.Scale(float64(m.Cache), benchunit.Binary), benchunit.Scale(float64(m.Memory), benchunit.Binary)))
	if governor := machine.Governor(); governor != "" && governor != "performance" {
		d.line("", "suspect: the "+governor+" governor varies the clock; cpupower frequency-set -g performance")
	}
	if tuning := machine.Tuning(); len(tuning) > 0 {
		d.line("tuning", strings.Join(tuning, " "))
	}
	dir, hindrance := cache.Dir()
	d.line("cache", cmp.Or(dir, "none"))
	if hindrance != nil {
		d.line("", "suspect: "+hindrance.Error())
	}
	fmt.Fprintln(d.w)
}

// examine describes one target, and returns why it does not work.
func (d doctor) examine(ctx context.Context, t *sweep.Target) error {
	info, err := d.Probe(ctx, t)
	if missing, absent := errors.AsType[*bench.Missing](err); absent && t.Config.Path == "" {
		d.line(t.Label, "missing: "+missing.Reason+"\nfix: "+missing.Fix)
		return nil
	} else if err != nil {
		d.line(t.Label, cmp.Or(t.Config.Path, "present"))
		return err
	}
	library := harness.Library{Target: t, Label: t.Label, Info: info}
	d.line(t.Label, cmp.Or(report.Describe(library), t.Impl.Doc))
	if info.Path != "" {
		d.line("", info.Path)
	}
	for _, key := range slices.Sorted(maps.Keys(info.Facts)) {
		d.line("", key+": "+info.Facts[key])
	}
	if info.Devices > 1 {
		d.line("", report.Count(info.Devices, "GPU")+" are visible; --device all runs on each")
	}
	for _, warning := range info.Warnings {
		d.line("", "suspect: "+warning)
	}
	if t.Impl.Launch == nil || machine.ThisTask().Tasks > 1 {
		return nil
	}
	ranks := bench.Placement{Ranks: 2, Hosts: min(2, d.Machine.Hosts)}
	job, err := d.Start(ctx, library, ranks, 0)
	if err != nil {
		return err
	}
	launch, err := d.Launch(library, ranks) // the one that has just worked
	if err != nil {
		return errors.Join(err, job.Close(ctx, d.EndLimit(ranks)))
	}
	d.line("", fmt.Sprintf("%d ranks started on %s by: %s", ranks.Ranks, report.Count(job.Hello().Hosts(), "host"), shellquote.Join(launch.Command...)))
	return job.Close(ctx, d.EndLimit(ranks))
}
