package main

import (
	"fmt"
	"image/color"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
)

// curves are the lines of a plot. Each shows the best contender whose name has the prefix.
var curves = []struct {
	label, prefix string
	colour        color.Color
	dashes        []vg.Length
}{
	{"xmpi, Go", "xmpi-go", color.RGBA{0, 114, 178, 255}, nil},
	{"xmpi, C", "xmpi-c", color.RGBA{86, 180, 233, 255}, nil},
	{"Open MPI", "ompi", color.RGBA{213, 94, 0, 255}, []vg.Length{5, 2}},
	{"MPICH", "mpich", color.RGBA{90, 90, 90, 255}, []vg.Length{2, 2}},
}

// chart is the plot of one case.
type chart struct {
	name, unit string
	value      func(bytes int, micros float64) float64
}

var charts = []chart{
	{"pingpong", "µs, one way", func(_ int, micros float64) float64 { return micros }},
	{"stream", "MB/s", func(bytes int, micros float64) float64 { return float64(bytes) / micros }},
}

// plot writes LAYOUT-CASE.svg for each chart that has two sizes or more.
func (all results) plot(dir string) error {
	plot.DefaultFont = font.Font{Typeface: "Liberation", Variant: "Sans"}
	for _, l := range layouts() {
		for _, c := range charts {
			series := slices.DeleteFunc(all.of(l.name), func(r result) bool { return r.Case != c.name })
			if len(series) < 2 {
				continue
			}
			p, err := c.draw(series)
			if err == nil {
				err = p.Save(5.5*vg.Inch, 3.3*vg.Inch, filepath.Join(dir, l.name+"-"+c.name+".svg"))
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (c chart) draw(series []result) (*plot.Plot, error) {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = c.name+", "+series[0].Layout, "message size", c.unit
	p.X.Scale, p.Y.Scale = plot.LogScale{}, plot.LogScale{}
	p.X.Tick.Marker, p.Y.Tick.Marker = plot.TickerFunc(sizeTicks), plot.TickerFunc(decadeTicks)
	p.Legend.Top, p.Legend.Left, p.Legend.XOffs = true, true, 8
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{Y: 225}, color.Gray{Y: 225}
	p.Add(grid)
	for _, curve := range curves {
		var points plotter.XYs
		for _, r := range series {
			if micros := r.best(func(name string) bool { return strings.HasPrefix(name, curve.prefix) }); micros > 0 {
				points = append(points, plotter.XY{X: float64(r.Bytes), Y: c.value(r.Bytes, micros)})
			}
		}
		if len(points) == 0 {
			continue
		}
		line, err := plotter.NewLine(points)
		if err != nil {
			return nil, err
		}
		line.Color, line.Dashes, line.Width = curve.colour, curve.dashes, 1.5
		p.Add(line)
		p.Legend.Add(curve.label, line)
	}
	p.Y.Min, p.Y.Max = math.Pow(10, math.Floor(math.Log10(p.Y.Min))), math.Pow(10, math.Floor(math.Log10(p.Y.Max))+1)
	return p, nil
}

func sizeTicks(_, _ float64) (ticks []plot.Tick) {
	for shift := 0; 1<<shift <= largest; shift += 4 {
		ticks = append(ticks, plot.Tick{Value: math.Exp2(float64(shift)), Label: fmt.Sprint(1<<(shift%10), []string{" B", " KiB", " MiB"}[shift/10])})
	}
	return ticks
}

func decadeTicks(low, high float64) (ticks []plot.Tick) {
	for exponent := int(math.Round(math.Log10(low))); math.Pow10(exponent) <= high; exponent++ {
		ticks = append(ticks, plot.Tick{Value: math.Pow10(exponent), Label: strconv.FormatFloat(math.Pow10(exponent), 'f', -1, 64)})
	}
	return ticks
}
