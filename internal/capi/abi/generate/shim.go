package main

import (
	"cmp"
	"strings"

	"github.com/xmpi-go/xmpi/internal/capi/abi"
)

// words declares a function's parameters for the shim, which knows only how wide they are. A handle
// is an int in either ABI: ours all fit.
func words(f abi.Function) string {
	var declarations []string
	for _, p := range f.Parameters {
		cType := "long"
		if p.Passing == abi.Value && (p.IsInt(f.Large) || p.IsHandle()) {
			cType = "int"
		}
		declarations = append(declarations, cType+" "+p.Name)
	}
	return cmp.Or(strings.Join(declarations, ", "), "void")
}

func names(f abi.Function) string {
	var list []string
	for _, p := range f.Parameters {
		list = append(list, p.Name)
	}
	return cmp.Or(strings.Join(list, ", "), "0")
}
