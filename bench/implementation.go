package bench

// An Implementation is what a worker process loads once and runs cases on. One
// value serves every suite that it has an adapter for.
type Implementation struct {
	Name string // the impl of a case's name
	Doc  string

	// Threaded gives its cases the axis threads. The count is in [Env.Threads],
	// and in OMP_NUM_THREADS and each of ThreadVariables when the worker starts.
	Threaded        bool
	ThreadVariables []string
	// GPU gives its cases the axis copies, and the axis device if they have no ranks.
	GPU bool
	// OpenDevice, if set, opens the worker's GPU: for every case if GPU is set, and otherwise
	// for those with memory=device. It takes the one that comes some places later than a
	// number, counting round. It returns a *[Missing] if there is no driver or no GPU.
	OpenDevice func(number, later int) (Device, error)
	// PathFlag gives the command line the flag --NAME [LABEL=]PATH.
	PathFlag bool
	// Launch, if set, gives its cases the axis ranks, and its [Library] must be
	// a [Joiner]. It runs in the coordinator and must load no native code.
	Launch func(Job) (Launch, error)
	// Over, if set, is the implementation in whose job this one runs, and which gives it
	// [Env.Group]. Its cases have the axis ranks too. Its library is closed on all ranks
	// whenever that group changes.
	Over *Implementation

	// Open loads the library, in a worker, on the locked thread that will run
	// its cases. It must be quick, and must not join an MPI job. It returns a
	// *[Missing] for a library that is absent. Pure Go needs no Open.
	Open func(Config) (Library, error)
}

// Distributed reports whether the implementation runs on several ranks.
func (i *Implementation) Distributed() bool { return i.Launch != nil || i.Over != nil }

// OnOneDevice reports whether its cases have the axis device.
func (i *Implementation) OnOneDevice() bool { return i.GPU && i.OpenDevice != nil && !i.Distributed() }

// Config is what the user said about a library.
type Config struct {
	Path   string // empty for the one that the dynamic loader finds
	Device int    // the GPU
	// OnDevice is set in a job that was started for cases on its ranks' GPUs.
	OnDevice bool `json:",omitempty"`
	// GPU is the open device of an implementation that has GPU and OpenDevice.
	GPU Device `json:"-"`
}

// On returns the configuration with an open GPU.
func (c Config) On(d Device) Config {
	c.GPU = d
	return c
}

// A Library is a loaded implementation. An adapter finds it in [Env.Library]
// and asserts the type that its own Open returns.
type Library interface {
	Info() Info
	Close() error
}

// Info describes a loaded library.
type Info struct {
	Version  string            // with its name: OpenBLAS 0.3.21
	Kernel   string            // the code that it chose for this machine: Zen
	Path     string            // for doctor only: a results file never holds it
	Facts    map[string]string // more provenance, such as gpu; no path, user or host
	Warnings []string          // what looks suspect, and the fix
	Devices  int               // the GPUs that a GPU's library could have been opened on
	// Method is set if cases are timed in another way than in the first release. It has a
	// description, and after each " | " a pattern of the cases, unless it holds for all.
	Method string `json:",omitempty"`
}

// Missing is the error of a library that is absent, as opposed to broken.
type Missing struct {
	Reason string // no NVIDIA driver
	Fix    string // the command that installs it
}

func (m *Missing) Error() string { return m.Reason + "; " + m.Fix }

// A Job is a request to start workers on several ranks. They are not bound to CPUs.
type Job struct {
	Library Info
	// Ranks lie on Hosts as evenly as their numbers allow, in no set order. A Hosts
	// of 0 is one host. There may be more ranks than CPUs.
	Ranks, Hosts int
	CPUs         int // that the job may use on a host
	// Avoid names the hosts of the allocation that are to get no rank.
	Avoid []string
	// Launcher is the user's command, split into words and with {ranks} filled
	// in. It is empty if the implementation is to find its own.
	Launcher []string
}

// Launch is how to start a job: the worker's command line follows Command.
type Launch struct {
	Command []string
	Env     []string // NAME=value, added to the coordinator's environment
	// Yields is set if a waiting rank gives up its CPU whenever ranks outnumber the
	// CPUs. Such a job is then quick enough to check. It does not depend on Job.Ranks.
	Yields bool
	// Fallback, if set, is to be tried when this launch does not start, or starts
	// separate jobs of one rank.
	Fallback *Launch
}

// A Joiner is the library of a distributed implementation.
type Joiner interface {
	Library
	// Join enters the job that started this process. Close leaves it.
	Join() (Group, error)
	// Regroup is called by every rank of the job, and makes the group that runs the
	// next cases from those that are members. Any other rank gets [Alone]. The
	// members are told whether they are the whole job.
	Regroup(member, wholeJob bool) (Group, error)
}

// A Divider is a [Joiner] whose job can run a case on several disjoint groups at once.
type Divider interface {
	// Divide is called by every rank of the job. Those that give the same part form the
	// group that runs the next case, in the order of their places. A rank whose part is
	// negative gets [Alone].
	Divide(part, place int) (Group, error)
}
