package worker

import (
	"fmt"
	"strconv"
	"strings"
)

// A rankList counts some ranks and keeps the first few, so that its size does not
// grow with the job.
type rankList struct {
	Count int32
	First [8]int32
}

// listOf returns the list of some ranks.
func listOf(ranks ...int) (l rankList) {
	for _, rank := range ranks {
		l.add(int32(rank))
	}
	return l
}

func (l *rankList) add(rank int32) {
	if int(l.Count) < len(l.First) {
		l.First[l.Count] = rank
	}
	l.Count++
}

func (l rankList) kept() []int32 { return l.First[:min(int(l.Count), len(l.First))] }

// concat returns the list followed by another.
func (l rankList) concat(higher rankList) rankList {
	total := l.Count + higher.Count
	for _, rank := range higher.kept() {
		l.add(rank)
	}
	l.Count = total
	return l
}

// spell names the ranks with their hosts: "ranks 0, 1 on a; rank 2 on b".
func (l rankList) spell(places []Place) string {
	var hosts []string
	byHost := map[string][]string{}
	for _, rank := range l.kept() {
		host := "an unknown host"
		if rank >= 0 && int(rank) < len(places) {
			host = places[rank].Host
		}
		if byHost[host] == nil {
			hosts = append(hosts, host)
		}
		byHost[host] = append(byHost[host], strconv.Itoa(int(rank)))
	}
	var parts []string
	for _, host := range hosts {
		word := "rank "
		if len(byHost[host]) > 1 {
			word = "ranks "
		}
		parts = append(parts, word+strings.Join(byHost[host], ", ")+" on "+host)
	}
	if more := int(l.Count) - len(l.kept()); more > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(parts, "; ")
}
