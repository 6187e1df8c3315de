package doctor

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
)

// String returns each host's interfaces and findings, a matrix for each interface that has paths,
// and the conclusion.
func (r Report) String() string {
	var text strings.Builder
	var networks []string
	for _, h := range r.Hosts {
		h.print(&text)
		for _, path := range h.Paths {
			networks = append(networks, path.Interface)
		}
	}
	slices.Sort(networks)
	for _, name := range slices.Compact(networks) {
		r.printMatrix(&text, name)
	}
	return text.String() + r.conclusion() + "\n"
}

func (r Report) conclusion() string {
	warned := slices.ContainsFunc(r.Hosts, func(h Host) bool { return len(h.Findings) > 0 })
	switch {
	case r.Fatal():
		return "A job across hosts would fail."
	case slices.ContainsFunc(r.Hosts, Host.untested):
		return "The wire was not tested: that takes two machines that answer each other, named by --host or --hostfile."
	case warned:
		return "A job would run, but see above."
	}
	return "Nothing stands in the way."
}

func newTable(w io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0) }

func (h Host) print(w io.Writer) {
	fmt.Fprintf(w, "%s: Linux %s, %d cores, privilege: %s\n", h.Name, h.Kernel, h.Cores, cmp.Or(h.Privilege, "none"))
	table := newTable(w)
	fmt.Fprintln(table, "  interface\tdriver\tMbit/s\tqueues\tMTU\tlink\tmode\taddresses")
	for _, i := range h.Interfaces {
		name, mode := i.Name, cmp.Or(i.Mode, "-")
		if i.ZeroCopy {
			mode += ", zero-copy"
		}
		if i.Rail {
			name += " (rail)"
		}
		fmt.Fprintf(table, "  %s\t%s\t%s\t%s\t%d\t%s\t%s\t%s\n", name, i.Driver, ifKnown(i.Speed), ifKnown(i.Queues), i.MTU,
			cmp.Or(i.Link, "-"), mode, strings.Trim(fmt.Sprint(i.Addresses), "[]"))
	}
	table.Flush()
	for _, f := range h.Findings {
		mark := "warning"
		if f.Fatal {
			mark = "fault"
		}
		h.printFinding(w, mark, f)
	}
	for _, f := range h.Advice {
		h.printFinding(w, "advice", f)
	}
	fmt.Fprintln(w)
}

func (h Host) printFinding(w io.Writer, mark string, f Finding) {
	fmt.Fprintf(w, "  %s: %s: %s\n", mark, cmp.Or(f.Interface, h.Name), f.Problem)
	switch {
	case f.Command == "":
	case h.UID == 0:
		fmt.Fprintf(w, "    run: %s\n", f.Command)
	default:
		fmt.Fprintf(w, "    as root: %s\n", f.Command)
	}
}

func ifKnown(n int) string {
	if n == 0 {
		return "-"
	}
	return fmt.Sprint(n)
}

func (r Report) printMatrix(w io.Writer, iface string) {
	fmt.Fprintf(w, "Round trips by kernel UDP, in microseconds, from each row's %s:\n", iface)
	table := newTable(w)
	fmt.Fprint(table, "  ")
	for _, h := range r.Hosts {
		fmt.Fprint(table, "\t", h.Name)
	}
	for _, h := range r.Hosts {
		// Of a host's several addresses, the first that answers counts.
		cells := make([]string, len(r.Hosts))
		for _, path := range slices.Backward(h.Paths) {
			switch {
			case path.Interface != iface:
			case path.Reachable:
				cells[path.Rank] = fmt.Sprintf("%.0f", path.RoundTrip)
			default:
				cells[path.Rank] = cmp.Or(cells[path.Rank], "blocked")
			}
		}
		fmt.Fprint(table, "\n  ", h.Name)
		for _, cell := range cells {
			fmt.Fprint(table, "\t", cmp.Or(cell, "-"))
		}
	}
	fmt.Fprint(table, "\n\n")
	table.Flush()
}
