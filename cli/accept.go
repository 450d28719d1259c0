package cli

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/accept"
	"github.com/hpcbench/hpcbench/internal/accept/agent"
	"github.com/hpcbench/hpcbench/internal/accept/judge"
	"github.com/hpcbench/hpcbench/internal/accept/limit"
	"github.com/hpcbench/hpcbench/internal/accept/show"
	"github.com/hpcbench/hpcbench/internal/cpu/machine"
	"github.com/hpcbench/hpcbench/internal/report"
	"github.com/hpcbench/hpcbench/suites"
)

const (
	// mostLimits is how many lines the files of --expect may have.
	mostLimits = 200
	// longestLoad is the limit of --duration.
	longestLoad = 30 * 24 * time.Hour
)

type acceptFlags struct {
	cases          selectionFlags
	libraries      libraryFlags
	expect         []string
	duration       time.Duration
	output, format string
	remote         string
}

func acceptCommand(all []*bench.Suite) *cobra.Command {
	f := &acceptFlags{format: "table"}
	cmd := &cobra.Command{
		Use:   "accept",
		Short: "Sign off a machine or a cluster, and name its bad hosts and links",
		Long: `Accept asks whether the hosts are alike, their libraries right, and every host and link as
fast as its peers; with --expect, whether they keep to limits; and with --duration, whether
they hold under load. Start it once, on a machine or in an allocation. It takes under ten
minutes beside the load, and under one with --preset quick.

Exit status: 0 accepted; 1 rejected; 2 incomplete, or the command is at fault.`,
		Example: `  hpcbench accept
  hpcbench accept --preset quick
  hpcbench accept --expect contract.txt --duration 1h -o acceptance`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return onceInJob(f.accept(cmd)) },
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.expect, "expect", nil, "`FILE` of limits: PATTERN | >= 3.5 TFLOP/s, or PATTERN | <= 2us (repeatable)")
	flags.DurationVar(&f.duration, "duration", 0, "keep every core, GPU and link busy with verified work for `D`, such as 1h")
	flags.StringVarP(&f.output, "output", "o", "", "write the page, the results and the hosts to exclude to `FOLDER`")
	choiceFlag(cmd, &f.format, "format", "of standard output", "table", "json", "junit")
	f.cases.add(cmd, all)
	f.libraries.add(cmd, all)
	flags.Lookup("device").Usage = "use only GPU number `N` of each host (default: all)"
	flags.StringVar(&f.remote, "remote", "ssh -o BatchMode=yes", "without Slurm, the `COMMAND` that takes a host and a command to run there")
	return cmd
}

func (f *acceptFlags) accept(cmd *cobra.Command) error {
	options, err := f.options(cmd)
	if err != nil {
		return err
	}
	s, err := newSession(cmd, &f.cases, &f.libraries, purpose{check: true})
	if err != nil {
		return err
	}
	s.NewOnly = true
	options.Harness = s.Harness
	options.Selection = s.selection
	options.Selected = s.selected
	options.Again = f.libraries.again("check", s.Seed)
	provenance := report.Provenance{Version: version(), Date: time.Now(), Seed: s.Seed, Job: s.Machine.Job()}
	folder, err := newAcceptFolder(f.output, provenance)
	if err != nil {
		return err
	}
	if folder != nil {
		// A failure shows when the last report is written.
		options.Checkpoint = func(o *accept.Outcome) { _ = folder.write(o, f.report(o, provenance)) }
	}
	o, err := accept.Run(interruptible(), options)
	s.progress.End()
	if err != nil {
		return err
	}
	r := f.report(o, provenance)
	if err := errors.Join(folder.write(o, r), f.deliver(s, r)); err != nil {
		return err
	}
	switch {
	case r.Count(judge.Fail) > 0:
		return errFailed
	case r.Incomplete():
		return exitStatus(2)
	}
	return nil
}

// options checks the flags that only accept has, and reads the limits.
func (f *acceptFlags) options(cmd *cobra.Command) (accept.Options, error) {
	options := accept.Options{Cases: suites.Acceptance, LinkCases: suites.LinkCases(), Duration: f.duration, GPU: agent.AllGPUs}
	changed := cmd.Flags().Changed
	if changed("device") && !f.libraries.device.all {
		options.GPU = f.libraries.device.number
	}
	f.libraries.device.all = false // Each host finds its own GPUs.
	var err error
	options.Remote, err = shellquote.Split(f.remote)
	tasks := machine.ThisTask().Tasks
	switch {
	case tasks > 1 || tasks == machine.UnknownSize:
		return options, errors.New("start accept once, without srun or mpiexec; it starts its own tasks, so that it outlives a host")
	case changed("duration") && (f.duration < time.Second || f.duration > longestLoad):
		return options, fmt.Errorf("--duration must be from 1s to %.0fh, such as 10m or 1h", longestLoad.Hours())
	case err != nil || len(options.Remote) == 0:
		return options, fmt.Errorf("--remote %q is no command; write one such as 'ssh -p 2222'", f.remote)
	}
	options.Limits, err = readLimits(f.expect)
	return options, err
}

func readLimits(paths []string) (limits []*limit.Limit, err error) {
	for _, path := range paths {
		before := len(limits)
		err := eachLine(path, func(where, line string) error {
			if len(limits) == mostLimits {
				return fmt.Errorf("%s: there are over %d limits, which is the most", where, mostLimits)
			}
			l, err := limit.Parse(where, line)
			limits = append(limits, l)
			return err
		})
		if err != nil {
			return nil, err
		}
		if len(limits) == before {
			return nil, fmt.Errorf("%s holds no limit; write lines such as Transfer/call=pingpong/n=8 | <= 2us", path)
		}
	}
	return limits, nil
}

func (f *acceptFlags) report(o *accept.Outcome, p report.Provenance) *show.Report {
	r := &show.Report{Evidence: o.Evidence, Verdict: o.Verdict, Version: p.Version, Date: p.Date, Elapsed: o.Elapsed}
	r.More = "-o FOLDER and --format json have all"
	if f.output != "" {
		r.More = "all are in " + f.output + "/" + acceptPage
	}
	return r
}

// deliver writes the standard output. Beside data, the screen goes to standard error.
func (f *acceptFlags) deliver(s *session, r *show.Report) error {
	writers := map[string]func(io.Writer) error{"table": r.Text, "json": r.JSON, "junit": r.JUnit}
	err := buffered(s.stdout, writers[f.format])
	if f.format != "table" {
		err = errors.Join(err, r.Text(s.stderr))
	}
	return err
}
