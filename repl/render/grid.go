package render

import (
	"slices"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/repl/internal/figure"
)

func pairHeader(corner string, pair figure.Axis) []string {
	labels := pair.Labels()
	if pair.Name != "ruleset" {
		labels = []string{pair.Name + "=" + labels[0], pair.Name + "=" + labels[1]}
	}
	return []string{corner, labels[0], labels[1], "difference"}
}

// pairCells sets two figures side by side, with how far the second lies above the first.
func pairCells(both []figure.Figure, places int) []cell {
	gap := both[1].Minus(both[0])
	text := gap.Signed(places)
	if gap.Unit == figure.Points {
		text += " pts"
	}
	return []cell{
		{text: both[0].Text(places), number: true},
		{text: both[1].Text(places), number: true},
		{text: text, number: true, look: strong},
	}
}

func pairTable(pair figure.Axis, measures []figure.Measure) table {
	t := table{header: pairHeader("", pair)}
	for _, m := range measures {
		places, _ := scaleOf(m.Figures)
		t.add(append([]cell{{text: m.Name}}, pairCells(m.Figures, places)...)...)
	}
	return t
}

// tellGrids sets two sweeps against each other, for each measure and each combination of the other sweeps.
func tellGrids(d document, axes []figure.Axis, measures []figure.Measure) {
	down, across, rest := chooseAxes(axes)
	for _, m := range measures {
		places, scaled := scaleOf(m.Figures)
		combinations(rest, 0, nil, func(start int, with []answer.Named) {
			title := append([]string{m.Name}, lang.Each(with, setting)...)
			t := table{header: append([]string{down.Name}, across.Labels()...)}
			if across.IsPair() {
				t.header = pairHeader(down.Name, across)
			} else {
				title = append(title, down.Name+" down, "+across.Name+" across")
			}
			for y, v := range down.Values {
				first := start + y*down.Stride
				row := []cell{valueCell(v)}
				figures := across.Along(m.Figures, first)
				if across.IsPair() {
					t.add(append(row, pairCells(figures, places)...)...)
					continue
				}
				for x, f := range figures {
					row = append(row, cell{text: f.Text(places), number: true, shade: shadeOf(scaled[first+x*across.Stride])})
				}
				t.add(row...)
			}
			d.gap()
			d.line(strong, title...)
			d.table(t)
		})
	}
}

// chooseAxes puts a comparison across the page if there is one. Otherwise it
// takes the two longest sweeps, as typed unless that would be too wide.
func chooseAxes(axes []figure.Axis) (down, across figure.Axis, rest []figure.Axis) {
	const widest = 10
	rest = slices.Clone(axes)
	take := func(at int) figure.Axis {
		taken := rest[at]
		rest = slices.Delete(rest, at, at+1)
		return taken
	}
	longest := func() (at int) {
		for i, axis := range rest {
			if len(axis.Values) > len(rest[at].Values) {
				at = i
			}
		}
		return at
	}
	if pair := slices.IndexFunc(rest, figure.Axis.IsPair); pair >= 0 {
		across = take(pair)
		down = take(longest())
		return down, across, rest
	}
	down = take(longest())
	across = take(longest())
	if len(down.Values) <= widest && across.Stride > down.Stride {
		return across, down, rest
	}
	return down, across, rest
}

// combinations visits each choice of a value from every axis, with the first case that has it.
func combinations(axes []figure.Axis, start int, with []answer.Named, visit func(int, []answer.Named)) {
	if len(axes) == 0 {
		visit(start, with)
		return
	}
	for i, v := range axes[0].Values {
		combinations(axes[1:], start+i*axes[0].Stride, append(with, answer.Named{Name: axes[0].Name, Value: v}), visit)
	}
}
