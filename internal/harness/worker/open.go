package worker

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/hpcbench/hpcbench/bench"
	"github.com/hpcbench/hpcbench/internal/cpu/machine"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
)

// The errors of [Open] that every process of a job meets.
var (
	// ErrSeparateJobs is wrapped by the error of a launcher that belongs to another MPI.
	ErrSeparateJobs = errors.New("the launcher started separate jobs of one rank")
	// ErrMixedLibraries is wrapped by the error of a job whose ranks differ in their MPI.
	ErrMixedLibraries = errors.New("the ranks have loaded different libraries")
)

// ThreadVariables returns those that tell an implementation its threads.
func ThreadVariables(impl *bench.Implementation) []string {
	if !impl.Threaded {
		return nil
	}
	return append([]string{"OMP_NUM_THREADS"}, impl.ThreadVariables...)
}

// Open loads a target in this process, for a number of threads, or all for 0.
// If ranks is not 0, Open joins the job that started the process, which must
// have that many unless ranks is [machine.UnknownSize].
func Open(catalog *sweep.Catalog, target *sweep.Target, threads, ranks int) (*Rank, error) {
	r := &Rank{catalog: catalog, job: bench.Alone{}, group: bench.Alone{}}
	r.abort = r.exit
	r.watchdog.patient = true
	r.watchdog.arm(func(doing phase) {
		r.giveUp(unlessNearMemoryLimit(Verdict{Timeout, timeoutProperty, string(doing)}))
	})
	if err := r.load(target, threads); err != nil {
		return nil, err
	}
	if err := r.join(ranks); err != nil {
		return nil, err
	}
	err := r.meet()
	if errors.Is(err, ErrMixedLibraries) {
		err = errors.Join(err, r.Leave())
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Rank) readCPUs() {
	r.cpus = machine.Affinity()
	r.usable = machine.CPUs()
}

// load sets the variables that tell a library its threads, and then opens it.
func (r *Rank) load(target *sweep.Target, threads int) error {
	if err := r.openDeviceFirst(target); err != nil {
		return err
	}
	r.readCPUs() // An OpenMP runtime may bind this thread as it loads.
	if threads == 0 {
		threads = r.usable
	}
	r.hello.ExcessThreads = target.Impl.Threaded && threads > r.usable
	if !target.Impl.Distributed() { // A rank occupies its CPUs once it knows its share.
		machine.Occupy(r.cpus, threads)
	}
	for _, name := range ThreadVariables(target.Impl) {
		if err := os.Setenv(name, strconv.Itoa(threads)); err != nil {
			return err
		}
	}
	if target.Impl.Open == nil {
		return nil
	}
	library, err := target.Impl.Open(target.Config.On(r.device))
	if err != nil {
		return err
	}
	r.library = library
	r.hello.Info = r.describe()
	return nil
}

// join enters the job, if there is one, and checks its size.
func (r *Rank) join(ranks int) error {
	joiner, distributed := r.library.(bench.Joiner)
	if !distributed || ranks == 0 {
		return nil
	}
	job, err := joiner.Join()
	if err != nil {
		return err
	}
	r.readCPUs() // MPI_Init may have bound this thread.
	r.job = job
	r.group = job
	r.hello.Info = r.describe() // a library knows its transport only now
	size := job.Size()
	switch {
	case size == ranks, ranks == machine.UnknownSize:
		return nil
	case size == 1:
		err = fmt.Errorf("%w, not one job of %d ranks: it does not belong to %s. "+
			"Use that library's own launcher, or name the launcher's library with --mpi; "+
			"srun needs --mpi=pmix for Open MPI and --mpi=pmi2 for MPICH", ErrSeparateJobs, ranks, r.hello.Info.Version)
	default:
		err = fmt.Errorf("the launcher started %d ranks, not %d; put {ranks} in --launcher, or say --set ranks=%d", size, ranks, size)
	}
	return errors.Join(err, joiner.Close())
}

// An introduction is what each rank tells rank 0 as the job starts.
type introduction struct {
	Place   Place
	Version string
}

// meet has rank 0 learn where the ranks are, and makes them all the first team.
func (r *Rank) meet() error {
	place := Place{Host: machine.Host(), PID: os.Getpid(), CPUs: mask(r.cpus), Usable: r.usable, MemoryKills: machine.OutOfMemoryKills()}
	all, err := Gather(r.job, introduction{place, r.hello.Info.Version})
	if err != nil {
		return err
	}
	for _, rank := range all {
		r.hello.Places = append(r.hello.Places, rank.Place)
	}
	mixture, err := bench.Broadcast(r.job, []byte(r.describeMixture(all)))
	if err != nil {
		return err
	}
	if len(mixture) > 0 {
		return fmt.Errorf("%w; give every host the same, or name one with --mpi%s", ErrMixedLibraries, mixture)
	}
	_, err = r.takeRole(r.rolesFor(bench.Placement{}))
	return err
}

// describeMixture finds a host that an upgrade has passed by. It returns the ranks
// of each version of the library, or "" if all have one version.
func (r *Rank) describeMixture(all []introduction) string {
	holders := map[string][]int{}
	for rank, introduced := range all {
		holders[introduced.Version] = append(holders[introduced.Version], rank)
	}
	if len(holders) <= 1 {
		return ""
	}
	var lines []string
	for _, version := range slices.Sorted(maps.Keys(holders)) {
		lines = append(lines, version+": "+listOf(holders[version]...).spell(r.hello.Places))
	}
	return indented(lines)
}

// exit is how a rank gives up in a job that the user started, where no coordinator listens.
func (r *Rank) exit(a abort) {
	fmt.Fprintf(os.Stderr, "hpcbench: %s: %s on rank %d on %s: %s\n", r.watchdog.task().Name, a.Property, a.Rank, machine.Host(), a.Detail)
	time.Sleep(abortGrace) // for the other ranks to say what they are doing
	if a.Status == Error {
		os.Exit(2)
	}
	os.Exit(1)
}
