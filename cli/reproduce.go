package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/report/reproduce"
)

// A reproduceFlag is --reproduce.
type reproduceFlag struct {
	path   string
	folder *reproduce.Folder // nil without the flag
}

func (f *reproduceFlag) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.path, "reproduce", "", "write a stand-alone program and a bug report for each failure into `FOLDER`")
}

// open refuses a folder that cannot be written, before any time is spent.
func (f *reproduceFlag) open(cmd *cobra.Command) (err error) {
	if cmd.Flags().Changed("reproduce") {
		f.folder, err = reproduce.Open(f.path, version())
	}
	return err
}

// before returns the action that writes the bug reports before it reports its outcome.
func (f *reproduceFlag) before(ctx context.Context, s *session, a action) action {
	if f.folder == nil {
		return a
	}
	return action{work: a.work, finish: func(o *harness.Outcome, cut error) error {
		unwritten := f.folder.Write(ctx, s.Harness, o)
		s.progress.End()
		return errors.Join(a.finish(o, cut), unwritten)
	}}
}
