package bpf

import "github.com/cilium/ebpf"

// UseBasic has the table's programs loaded as by a kernel that refuses the full builds.
func (s *Segments) UseBasic() { s.basic.Store(true) }

// AttachFilter attaches the program as a kernel without tcx does.
func (in *Ingress) AttachFilter(ifindex int) error { return in.attachFilter(ifindex) }

// RaiseMemlock is for kernels that have no need of it, too.
var RaiseMemlock = raiseMemlock

// BasicBuilds are the programs for the oldest kernels.
var BasicBuilds = []func() (*ebpf.CollectionSpec, error){loadIngressBasic, loadSteerBasic, loadDispatch}
