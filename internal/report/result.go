package report

import (
	"github.com/hpcbench/hpcbench/internal/harness"
	"github.com/hpcbench/hpcbench/internal/stats"
)

func timed(r *harness.Result) bool { return r != nil && len(r.Samples) > 0 }

func median(r *harness.Result) float64 { return stats.Median(r.Times()) }

func rate(r *harness.Result, nanoseconds float64) (float64, string) {
	work := r.Item.Def.Work(r.Item.Case)
	return work.Amount / nanoseconds * 1e9, work.Unit
}

func planTime(r *harness.Result) float64 {
	plans := make([]float64, len(r.Samples))
	for i, s := range r.Samples {
		plans[i] = float64(s.Plan)
	}
	return stats.Median(plans)
}
