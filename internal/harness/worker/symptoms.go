package worker

// Refused reports whether a case failed because a call returned an error.
func (v Verdict) Refused() bool { return v.Property == errorProperty }

// Hung reports whether a case failed because its worker gave no answer.
func (v Verdict) Hung() bool { return v.Property == timeoutProperty }
