package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/xmpi-go/xmpi/internal/capi/abi"
)

// server returns the Go expression for the function that serves a row.
func server(r *abi.Row) string {
	switch {
	case r.Has("H"):
		return "nil"
	case r.Missing != "":
		return fmt.Sprintf("unsupported(%d)", slices.IndexFunc(r.Parameters, func(p abi.Parameter) bool {
			return p.Reader == "comm" && p.Passing == abi.Value
		}))
	case strings.HasPrefix(r.Name, "T_"):
		return "tool(" + glueName(r) + ")"
	default:
		return glueName(r)
	}
}

func glueName(r *abi.Row) string { return "serve" + strings.ReplaceAll(r.Name, "_", "") }

// glue returns the body of the function named glueName: it reads the arguments, calls the row's method and
// stores the results.
func glue(r *abi.Row) string {
	var variables, readers, arguments, results []string
	var stores, nulls string
	for i, p := range r.Parameters {
		if p.Grouped && p.Group == "" {
			continue
		}
		variable := fmt.Sprint("a", i)
		variables, readers = append(variables, variable), append(readers, reader(r.Parameters[i:], i))
		if p.Passing != abi.Result {
			arguments = append(arguments, variable)
			continue
		}
		result := fmt.Sprint("r", i)
		results = append(results, result)
		if convert, ok := map[string]string{"bool": "fromBool", "rank": "fromRank"}[p.Reader]; ok {
			result = convert + "(" + result + ")"
		}
		stores += fmt.Sprintf("%s.set(0, %s)\n", variable, result)
		if p.Type(false) == "MPI_Comm" {
			stores += fmt.Sprintf("rememberComm(%s)\n", result)
		}
		if p.IsHandle() {
			nulls += fmt.Sprintf("%s.set(0, mpi.%s_NULL)\n", variable, strings.ToUpper(strings.TrimPrefix(p.Type(false), "MPI_")))
		}
	}
	var body string
	if len(variables) > 0 {
		body = strings.Join(variables, ", ") + " := " + strings.Join(readers, ", ") + "\n"
	}
	if r.Has("i") {
		body += "c.checkForm()\n"
	}
	call := fmt.Sprintf("c.%s(%s)", r.Method, strings.Join(arguments, ", "))
	if len(results) == 0 {
		return body + "if c.err == nil {\nc.ok(" + call + ")\n}"
	}
	if nulls != "" {
		stores += "} else {\n" + nulls
	}
	return body + fmt.Sprintf("if c.err == nil {\nif %s, err := %s; c.ok(err) {\n%s}\n}", strings.Join(results, ", "), call, stores)
}

// reader returns the Go expression that reads the first of parameters, which is argument i.
func reader(parameters []abi.Parameter, i int) string {
	switch p := parameters[0]; {
	case p.Group == "blocks":
		return fmt.Sprintf("c.blocks(%d, %s, %t)", i, width(parameters[2]), parameters[3].Passing != abi.Value)
	case p.Group == "buffer": // on the caller's stack, since copies of it are slow
		return fmt.Sprintf("c.buffer(%d, new(xmpi.Buffer))", i)
	case p.Group != "":
		return fmt.Sprintf("c.%s(%d)", p.Group, i)
	case p.Passing == abi.Value:
		return fmt.Sprintf("c.%s(%d)", p.Reader, i)
	case p.Passing == abi.Array || p.Passing == abi.ConstArray || p.Passing == abi.Optional:
		return fmt.Sprintf("c.array(%d, %s)", i, width(p))
	default:
		return fmt.Sprintf("c.pointer(%d, %s, %q)", i, width(p), p.Name)
	}
}

// width returns the Go expression for whether a parameter's elements take 64 bits.
func width(p abi.Parameter) string {
	switch {
	case p.IsHandle() && p.Type(false) != "MPI_File": // which is a pointer in MPICH's ABI too
		return "standard"
	case !p.IsInt(false):
		return "true"
	case !p.IsInt(true):
		return "f.large"
	default:
		return "false"
	}
}

// goName makes an exported identifier of a constant's name, which may start with a digit.
func goName(c abi.Constant) string {
	if rest, ok := strings.CutPrefix(c.Name, "2"); ok {
		return "TWO_" + rest
	}
	return c.Name
}
