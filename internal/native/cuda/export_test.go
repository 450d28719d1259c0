package cuda

// DriverAPI is the declarations of the driver, for the test against its header.
var DriverAPI = &driver
