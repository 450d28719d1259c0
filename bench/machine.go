package bench

// A Machine is the description that presets choose their cases from. It holds
// nothing that was timed, so two runs on one machine list the same cases.
type Machine struct {
	// Cores is the CPUs that the job may use on one host.
	Cores int `json:"cores"`
	// NUMANodes is the memory domains that those CPUs belong to.
	NUMANodes int `json:"numa_nodes"`
	// Cache is the bytes in the second and later caches of those CPUs together.
	Cache int `json:"cache"`
	// Memory is the bytes that the job may use on one host.
	Memory int `json:"memory"`
	// Hosts and Ranks are the size of the job.
	Hosts int `json:"hosts"`
	Ranks int `json:"ranks"`
}
