package gridgemm

// LimitCounts makes the grid act as if a C int could hold no more than most.
func (g *Grid) LimitCounts(most int) { g.mostCount = most }
