package nccl

// API is the declarations, for the test against the header.
var API = &api
