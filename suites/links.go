package suites

// LinkCases returns the cases that describe a link between two hosts: its latency and its
// bandwidth. A window of 64 KiB messages is 4 MiB in flight, which is enough to keep a fast
// network busy and takes a slow one well under a second.
func LinkCases() []string {
	return []string{"Transfer/call=pingpong/n=8", "Transfer/call=stream/n=64K"}
}
