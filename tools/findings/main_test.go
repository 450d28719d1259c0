package main

import (
	"testing"

	"github.com/hpcbench/hpcbench/internal/testkit/benchtest"
)

func TestThePageIsUpToDate(t *testing.T) {
	text, err := page()
	if err != nil {
		t.Fatal(err)
	}
	benchtest.Golden(t, "../../docs/findings.md", text)
}
