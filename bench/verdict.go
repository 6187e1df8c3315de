package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
)

// The targets. A ratio is the best peer's time over xmpi's.
const (
	small       = 1 << 10 // bytes, at most
	leastRatio  = 0.95
	smallMean   = 4
	largeMean   = 1.4
	oneHostMean = 1.1
	tailRatio   = 1
	fileRatio   = 1.5
	steepest    = 1.3 // a size's time over a larger one's

	listed = 8 // of the points that miss a target
)

// finding is a figure about a point.
type finding struct {
	value float64
	text  string
	point
}

func (all results) printVerdicts(out io.Writer) {
	for _, l := range layouts() {
		for _, who := range []string{"xmpi-go", "xmpi-c"} {
			own := slices.DeleteFunc(all.of(l.name), func(r result) bool { return r.median(who) == 0 })
			if len(own) == 0 {
				continue
			}
			fmt.Fprintf(out, "%s, %s: %d points\n", l.name, who, len(own))
			onFile := func(f finding) bool { return slices.Contains(files, f.point) }
			judgeRatios(out, slices.DeleteFunc(ratios(own, who), onFile), l.hosts)
			judgeFiles(out, slices.DeleteFunc(ratios(own, who), func(f finding) bool { return !onFile(f) }))
			found := cliffs(own, who)
			fmt.Fprintf(out, "  %s cliffs over %gx: %d%s\n", mark(len(found) == 0), steepest, len(found), list(found))
		}
	}
}

// ratios returns those of the points that a peer has too, worst first.
func ratios(own []result, who string) (found []finding) {
	for _, r := range own {
		if ratio := r.best(isPeer) / r.median(who); ratio > 0 {
			found = append(found, finding{ratio, fmt.Sprintf("%s %.2fx", r.point, ratio), r.point})
		}
	}
	slices.SortStableFunc(found, func(a, b finding) int { return cmp.Compare(a.value, b.value) })
	return found
}

func judgeRatios(out io.Writer, all []finding, hosts int) {
	where := func(keep func(finding) bool) []finding {
		return slices.DeleteFunc(slices.Clone(all), func(f finding) bool { return !keep(f) })
	}
	judgeMean := func(what string, target float64, keep func(finding) bool) {
		if some := where(keep); len(some) > 0 {
			mean := geometricMean(some)
			fmt.Fprintf(out, "  %s %s: %.2fx (target %gx)\n", mark(mean >= target), what, mean, target)
		}
	}
	switch {
	case len(all) == 0:
		return
	case hosts == 1:
		fmt.Fprintf(out, "       worst ratio: %s\n", all[0].text)
		judgeMean("geometric mean", oneHostMean, func(f finding) bool { return f.Case != "tail" })
	default:
		short := where(func(f finding) bool { return f.value < leastRatio })
		fmt.Fprintf(out, "  %s worst ratio: %s; under %gx: %d%s\n", mark(len(short) == 0), all[0].text, leastRatio, len(short), list(short))
		judgeMean("geometric mean up to 1 KiB", smallMean, func(f finding) bool { return f.Case != "tail" && f.Bytes <= small })
		judgeMean("geometric mean above 1 KiB", largeMean, func(f finding) bool { return f.Bytes > small })
	}
	judgeMean("99.9th percentile of pingpong", tailRatio, func(f finding) bool { return f.Case == "tail" })
}

func judgeFiles(out io.Writer, all []finding) {
	if len(all) > 0 {
		short := slices.DeleteFunc(slices.Clone(all), func(f finding) bool { return f.value >= fileRatio })
		fmt.Fprintf(out, "  %s files: geometric mean %.2fx; under %gx: %d%s\n", mark(len(short) == 0), geometricMean(all), fileRatio, len(short), list(short))
	}
}

func geometricMean(all []finding) float64 {
	var sum float64
	for _, f := range all {
		sum += math.Log(f.value)
	}
	return math.Exp(sum / float64(len(all)))
}

// cliffs returns the sizes that are much slower than a larger one, steepest first. own is sorted.
func cliffs(own []result, who string) (found []finding) {
	var quickest result // of the larger sizes of the case in hand
	for _, r := range slices.Backward(own) {
		if quickest.Case != r.Case || r.median(who) < quickest.median(who) {
			quickest = r
		} else if slope := r.median(who) / quickest.median(who); slope > steepest {
			found = append(found, finding{slope, fmt.Sprintf("%s takes %.2fx as long as %d", r.point, slope, quickest.Bytes), r.point})
		}
	}
	slices.SortStableFunc(found, func(a, b finding) int { return cmp.Compare(b.value, a.value) })
	return found
}

func mark(met bool) string {
	if met {
		return "ok  "
	}
	return "MISS"
}

func list(all []finding) string {
	var text strings.Builder
	for _, f := range all[:min(len(all), listed)] {
		text.WriteString("\n         " + f.text)
	}
	return text.String()
}
