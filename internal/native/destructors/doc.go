// Package destructors ends a C library as C's exit would. A Go program does not
// end by that function, so a profiler would never write its report.
package destructors
