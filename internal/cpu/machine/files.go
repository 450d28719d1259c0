package machine

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

// files reads the files of /proc and /sys on one host. It returns the text of a
// file without the space round it, or "" if there is no such file.
type files func(path string) string

// local reads this host's files.
var local files = func(path string) string {
	text, _ := os.ReadFile(path)
	return strings.TrimSpace(string(text))
}

// recorded returns the files in a listing whose lines are PATH:TEXT, as grep -H prints them.
func recorded(listing string) files {
	lines := map[string][]string{}
	for line := range strings.Lines(listing) {
		path, text, _ := strings.Cut(line, ":")
		lines[path] = append(lines[path], text)
	}
	return func(path string) string { return strings.TrimSpace(strings.Join(lines[path], "")) }
}

func cpuFile(cpu int, name string) string {
	return fmt.Sprintf("/sys/devices/system/cpu/cpu%d/%s", cpu, name)
}

// field returns the first value of a key in a file of "key: value" lines.
func (f files) field(path, key string) string {
	for line := range strings.Lines(f(path)) {
		name, value, _ := strings.Cut(line, ":")
		if strings.TrimSpace(name) == key {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// bytes reads a field that counts KiB.
func (f files) bytes(path, key string) int {
	return number(strings.TrimSuffix(f.field(path, key), " kB")) << 10
}

// number returns a whole number, or 0 for any other text.
func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

// parseList reads the kernel's form of a list of CPUs or nodes: 0-3,8,10-11.
func parseList(text string) []int {
	var list []int
	for item := range strings.SplitSeq(text, ",") {
		first, last, isRange := strings.Cut(item, "-")
		if !isRange {
			last = first
		}
		for i := number(first); item != "" && i <= number(last); i++ {
			list = append(list, i)
		}
	}
	return list
}
