package nvml

// API and Successors are the declarations, for the test against the header.
var API, Successors = &api, &successors
