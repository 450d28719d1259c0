package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
)

// A deviceFlag is the value of --device.
type deviceFlag struct {
	number int
	all    bool
}

func (f *deviceFlag) Type() string { return "device" }

func (f *deviceFlag) String() string {
	if f.all {
		return bench.AllDevices
	}
	return strconv.Itoa(f.number)
}

func (f *deviceFlag) Set(value string) error {
	if value == bench.AllDevices {
		*f = deviceFlag{all: true}
		return nil
	}
	number, err := strconv.Atoi(value)
	if err != nil || number < 0 {
		return errors.New("--device must be 0 or more, or all")
	}
	*f = deviceFlag{number: number}
	return nil
}

// useEveryDevice follows --device all. Cases with ranks need nothing of it, since each
// rank takes its own GPU.
func (s *session) useEveryDevice(ctx context.Context) error {
	if s.selection.Setting(bench.DeviceAxis) != nil {
		return errors.New("give either --device all or --set device")
	}
	setting, err := s.EveryDevice(ctx)
	if _, absent := errors.AsType[*bench.Missing](err); absent && s.eachNode {
		return nil // This may be a login node. The report names a host that lacks what others have.
	}
	if err != nil {
		return fmt.Errorf("--device all: %w", err)
	}
	bindings, err := s.Catalog.Narrow(s.selection, map[*sweep.Target]bool{})
	for _, b := range bindings {
		if b.Target.Impl.OnOneDevice() {
			s.selection.Settings = append(s.selection.Settings, setting)
			s.selection.EveryDevice = true
			break
		}
	}
	return err
}
