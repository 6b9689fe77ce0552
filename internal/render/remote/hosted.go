package remote

// Hosted is what the operator of a service allows the repositories that it checks.
type Hosted struct {
	// Hosts are spelt as in Options.Allow, which can only narrow them.
	Hosts []string
}
