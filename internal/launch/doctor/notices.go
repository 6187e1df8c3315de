package doctor

import (
	"slices"
	"strings"

	"github.com/xmpi-go/xmpi/bpf"
)

// rankReport is the line that a rank prints: before the start-up, and again if that succeeds.
type rankReport struct {
	Rank int
	Host
	Diagnoses []diagnosis
}

// diagnosis is what a rank knows of a notice or a failure, should the start-up bring it.
type diagnosis struct {
	Symptom string // a part of the line
	// Finding takes the place of a line about its Interface, or Follows it.
	Finding
	Follows bool
}

func (r *rankReport) diagnose(f Finding, symptom string) {
	r.Diagnoses = append(r.Diagnoses, diagnosis{Symptom: symptom, Finding: f})
}

// findAhead is for what the start-up will find again, in other words.
func (r *rankReport) findAhead(f Finding, symptom string) {
	r.find(f)
	r.diagnose(f, symptom)
}

// with returns the Host with the start-up's lines among its findings, faults first.
func (r rankReport) with(notices []Finding) Host {
	for _, notice := range notices {
		if strings.Contains(notice.Problem, bpf.ErrPrivilege.Error()) { // Capabilities are not enough in a user namespace.
			r.Privilege = ""
		}
		f := r.explain(notice.Problem)
		r.find(f)
		if notice.Fatal {
			r.Findings[slices.Index(r.Findings, f)].Fatal = true
		}
	}
	sorted := make([]Finding, 0, len(r.Findings))
	for _, fatal := range []bool{true, false} {
		sorted = append(sorted, slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Fatal != fatal })...)
	}
	r.Findings = sorted
	return r.Host
}

func (r rankReport) explain(line string) Finding {
	f := Finding{Problem: line}
	for word := range strings.FieldsSeq(line) {
		if i := r.interfaceNamed(strings.TrimSuffix(word, ":")); i != nil {
			f.Interface, f.Problem = i.Name, strings.Replace(line, i.Name+": ", "", 1)
			break
		}
	}
	for _, d := range r.Diagnoses {
		if (d.Interface == "" || d.Interface == f.Interface) && strings.Contains(line, d.Symptom) {
			if d.Follows {
				d.Problem = f.Problem + "; " + d.Problem
			}
			return d.Finding
		}
	}
	return f
}
