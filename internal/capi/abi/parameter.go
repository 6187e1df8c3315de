package abi

import (
	"slices"
	"strings"
	"sync"
)

// Passing says how a parameter is passed.
type Passing int

// The ways.
const (
	Value Passing = iota
	Result
	Pointer
	Optional
	ConstArray
	Array
)

// Parameter is a parameter of a C function.
type Parameter struct {
	Name    string
	Types   [2]string // of the value or element, in the plain and the large-count form
	Reader  string
	Passing Passing
	// Group is the reader of the group that the parameter starts, and Grouped holds for all in one.
	Group   string
	Grouped bool
}

// Type returns the C type of the value or element.
func (p Parameter) Type(large bool) string {
	if large {
		return p.Types[1]
	}
	return p.Types[0]
}

// IsInt reports whether the value or element is an int or an enumeration.
func (p Parameter) IsInt(large bool) bool {
	return slices.Contains([]string{"int", "MPI_T_cb_safety", "MPI_T_source_order"}, p.Type(large))
}

// IsHandle reports whether the value or element is a handle.
func (p Parameter) IsHandle() bool {
	return slices.ContainsFunc(Handles, func(h Handle) bool { return h.Type == p.Types[0] })
}

// Declaration returns the parameter as a header has it. An array is a pointer there, or GCC would
// warn of markers such as MPI_UNWEIGHTED.
func (p Parameter) Declaration(large bool) string {
	cType := p.Type(large)
	switch {
	case p.Name == "...":
		return p.Name
	case p.Passing == ConstArray:
		cType = "const " + cType + "*"
	case p.Passing != Value:
		cType += "*"
	}
	base := strings.TrimRight(cType, "*")
	return base + " " + cType[len(base):] + p.Name
}

// vocabulary is the file of kinds.
type vocabulary struct {
	kinds  map[string][]string // the C types and the reader
	kindOf map[string]string   // by a parameter's name
	groups map[string][]string // the reader and the parameters
}

var words = sync.OnceValue(func() vocabulary {
	v := vocabulary{map[string][]string{}, map[string]string{}, map[string][]string{}}
	for _, row := range rows("kinds") {
		if row[0][0] == '@' {
			v.groups[row[0]] = row[1:]
			continue
		}
		v.kinds[row[0]] = row[1:3]
		for _, name := range row[3:] {
			v.kindOf[name] = row[0]
		}
	}
	return v
})

func parseParameters(fields []string) (parameters []Parameter) {
	for _, field := range fields {
		group, isGroup := words().groups[field]
		if !isGroup {
			parameters = append(parameters, parseParameter(field))
			continue
		}
		members := parseParameters(group[1:])
		for i := range members {
			members[i].Grouped = true
		}
		members[0].Group = group[0]
		parameters = append(parameters, members...)
	}
	return parameters
}

func parseParameter(field string) Parameter {
	name, kind, explicit := strings.Cut(field, ":")
	p := Parameter{Name: strings.Trim(name, ">*?[]"), Reader: "address"}
	switch array := strings.HasSuffix(name, "[]"); {
	case array && name[0] == '>':
		p.Passing = Array
	case array:
		p.Passing = ConstArray
	case name[0] == '>':
		p.Passing = Result
	case name[0] == '*':
		p.Passing = Pointer
	case name[0] == '?':
		p.Passing = Optional
	}
	if !explicit {
		kind, explicit = words().kindOf[p.Name]
		if !explicit {
			kind = "int"
		}
	}
	if known, ok := words().kinds[kind]; ok {
		kind, p.Reader = known[0], known[1]
	}
	types := strings.Split(strings.ReplaceAll(kind, "const_", "const "), "/")
	p.Types = [2]string{types[0], types[len(types)-1]}
	return p
}
