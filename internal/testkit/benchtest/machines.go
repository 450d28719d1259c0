package benchtest

import "github.com/hpcbench/hpcbench/bench"

// Machines that tests describe to the presets.
var (
	// Small is the least that CI runs on, and the machine on which tests run presets.
	Small = bench.Machine{Cores: 2, NUMANodes: 1, Cache: 4 << 20, Memory: 4 << 30, Hosts: 1, Ranks: 2}
	// Laptop has 8 cores.
	Laptop = bench.Machine{Cores: 8, NUMANodes: 1, Cache: 24 << 20, Memory: 16 << 30, Hosts: 1, Ranks: 8}
	// Node has 2 sockets of 96 cores.
	Node = bench.Machine{Cores: 192, NUMANodes: 2, Cache: 960 << 20, Memory: 768 << 30, Hosts: 1, Ranks: 192}
	// Cluster has 1,024 nodes of 128 cores.
	Cluster = bench.Machine{Cores: 128, NUMANodes: 8, Cache: 576 << 20, Memory: 256 << 30, Hosts: 1024, Ranks: 1024 * 128}
)
