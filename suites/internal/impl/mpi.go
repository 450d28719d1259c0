package impl

import (
	"errors"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/harness/launcher"
	"github.com/hpcbench/hpcbench/mpi"
	"github.com/hpcbench/hpcbench/suites/internal/device"
)

// MPI is any library that package mpi binds. Its adapters start from [World].
// It has no axis threads: a rank's local work uses [bench.Env.Threads], its
// share of the host's CPUs.
var MPI = &bench.Implementation{
	Name:       "mpi",
	Doc:        "Open MPI, MPICH and its relatives, or the standard ABI of MPI 5",
	PathFlag:   true,
	Open:       openMPI,
	OpenDevice: device.Open,
	Launch: func(job bench.Job) (bench.Launch, error) {
		abi := job.Library.Facts[abiFact]
		if abi == mpi.OpenMPI.String() || abi == mpi.Standard.String() && strings.HasPrefix(job.Library.Version, "Open MPI") {
			return launcher.OpenMPI.Launch(job)
		}
		return launcher.MPICH.Launch(job)
	},
}

const abiFact = "mpi-abi"

// World returns the communicator of a case's ranks to an adapter of [MPI]. It is
// MPI_COMM_WORLD if the case has all the ranks of its job.
func World(env *bench.Env) *mpi.Comm { return env.Group.(mpiGroup).cases }

// Replay returns the kernel whose iteration is the calls that f makes on the
// communicator, replayed from C.
func Replay(comm *mpi.Comm, f func(*mpi.Comm) error) (bench.Kernel, error) {
	recording, err := comm.Record(f)
	return bench.Kernel{Run: recording.Replay}, err
}

type mpiLibrary struct {
	*mpi.Library
	// job is all the ranks, and part those of the present cases if they are fewer.
	job  mpiGroup
	part *mpiGroup
	// controls is nil until an algorithm is forced.
	controls *mpi.Controls
}

func openMPI(config bench.Config) (bench.Library, error) {
	library, err := mpi.Open(config.Path)
	if errors.Is(err, mpi.ErrNotFound) {
		return nil, &bench.Missing{Reason: err.Error(), Fix: "apt install openmpi-bin (or mpich), or give --mpi PATH"}
	}
	if err != nil {
		return nil, err
	}
	return &mpiLibrary{Library: library}, nil
}

func (l *mpiLibrary) Info() bench.Info {
	facts := map[string]string{abiFact: l.ABI().String()}
	if l.Path() != l.CorePath() {
		facts["mpi-wrapper"] = filepath.Base(l.Path())
	}
	if transport := l.transport(); transport != "" {
		facts[transportFact] = transport
	}
	info := bench.Info{Version: mpiVersion(l.Version()), Path: l.CorePath(), Facts: facts, Warnings: l.preloadWarnings()}
	if match := mpichDevice.FindStringSubmatch(l.Version()); match != nil {
		info.Kernel = match[1]
	}
	return info
}

var (
	mpichDevice  = regexp.MustCompile(`(?m)^\w+ Device\s*:\s*(\S+)`)
	versionNoise = regexp.MustCompile(`^MPI VERSION\s*:|\s+(Version\s*:\s*|version\s+|v(\d))`)
)

// mpiVersion makes "Open MPI 4.1.4" or "MPICH 4.0.2" of a library's text. The
// rest of that names the user, the host and the paths of the build.
func mpiVersion(text string) string {
	text, _, _ = strings.Cut(text, "\n")
	text, _, _ = strings.Cut(text, ",")
	return strings.Join(strings.Fields(versionNoise.ReplaceAllString(text, " $2")), " ")
}

func (l *mpiLibrary) Join() (bench.Group, error) {
	if err := l.preload(); err != nil {
		return nil, err
	}
	// No other thread calls MPI. Declaring them would turn on Open MPI's locks,
	// which add a quarter to a small Allreduce and which most programs never pay.
	world, err := l.Init()
	if err != nil {
		return nil, err
	}
	l.job, err = newGroup(world)
	return l.job, err
}

func (l *mpiLibrary) Regroup(member, wholeJob bool) (bench.Group, error) {
	switch {
	case wholeJob:
		return l.job, l.freePart()
	case member:
		return l.Divide(0, l.job.Rank())
	}
	return l.Divide(-1, 0)
}

func (l *mpiLibrary) Divide(part, place int) (bench.Group, error) {
	if err := l.freePart(); err != nil {
		return nil, err
	}
	if part < 0 {
		_, err := l.job.Split(mpi.Undefined, 0)
		return bench.Alone{}, err
	}
	cases, err := l.job.Split(part, place)
	if err != nil {
		return nil, err
	}
	group, err := newGroup(cases)
	l.part = &group
	return group, err
}

func (l *mpiLibrary) freePart() error {
	part := l.part
	if part == nil {
		return nil
	}
	l.part = nil
	return errors.Join(part.Free(), part.cases.Free())
}

func (l *mpiLibrary) Close() error {
	if l.World() == nil {
		return nil
	}
	return l.Finalize()
}
