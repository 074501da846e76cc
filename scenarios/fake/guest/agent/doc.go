// Package agent is process 1 of a guest. It builds the machine and serves its owner's requests.
//
// It runs from init, and Go initialises a package as soon as its imports allow. Importing net, net/netip
// or regexp, here or below, would put most of the program first and add half to a guest's start.
package agent

// The roles that this package registers.
const (
	Role      = "guest"
	ShareRole = "guest-share" // sends its owner a mount of the folder that its argument names
)
