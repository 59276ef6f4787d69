package render_test

import (
	"encoding/csv"
	"strings"
	"testing"

	"github.com/houserule/houserule/interp/answer"
	"github.com/houserule/houserule/repl/render"
	"github.com/houserule/houserule/stdlib/value"
)

func TestRepeatedNamesAreNumbered(t *testing.T) {
	twice := exact("d2", certain(value.Int(1)))
	twice.Results = append(twice.Results, "d2")
	twice.Cases[0].Results = append(twice.Cases[0].Results, certain(value.Int(2)))
	means := *twice
	means.MeanOnly = true
	sweep := func(name string) *answer.Odds {
		coin := func([]int) *answer.Distribution { return dice(1, 2) }
		return swept("d2", answer.Exact, coin, answer.Sweep{Name: name, Values: wholes(7, 8)})
	}
	methods := sweep("method")
	methods.MeanOnly = true
	rows := &value.Table{Rows: []*value.Row{{Name: "a"}, {Name: "a"}, {Name: "a (2)"}}}
	cells := &answer.Answer{Roll: &answer.Roll{Value: value.Int(1), Cells: []answer.Named{
		{Name: "value", Value: value.Int(2)}, {Name: "x", Value: value.Int(3)}, {Name: "x", Value: value.Int(4)},
	}}}
	per := &answer.Answer{Roll: &answer.Roll{Value: value.NewPer(rows, wholes(1, 3))}}
	for _, c := range []struct {
		print  printable
		format render.Format
		want   string
	}{
		{ofOdds(&means), render.JSON, `{"d2":{"mean":1,"exact_mean":"1"},"d2 (2)":{"mean":2,"exact_mean":"2"}}`},
		{ofOdds(&means), render.CSV, "mean d2,mean d2 (2),method\n1,2,exact\n"},
		{ofOdds(twice), render.CSV, "d2,1,1,1,exact\nd2 (2),2,1,2,exact\n"},
		{ofOdds(sweep("value")), render.CSV, "value (2),result,value,chance,mean,method\n7,d2,1,0.5,1.5,exact\n"},
		{ofOdds(methods), render.CSV, "method (2),mean d2,method\n7,1.5,exact\n"},
		{of(cells), render.JSON, `"cells":{"value":2,"x":3,"x (2)":4}`},
		{of(cells), render.CSV, "value,rolls,value (2),x,x (2)\n1,,2,3,4\n"},
		{of(per), render.JSON, `{"a":1,"a (3)":2,"a (2)":3}`},
	} {
		if got := c.print.as(t, c.format); !strings.Contains(got, c.want) {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestCSVHasNoFormulaWhereverItIsSplit(t *testing.T) {
	for _, text := range []string{"a;=1+1", "a\t=1+1", "a,=1+1", "a\n=1+1", `a;"=1+1";`, "a; @x;+x;-x", ";=1+1;"} {
		written := of(&answer.Answer{Page: answer.Page{{Rows: [][]string{{text, text}, {"x", text}}}}}).as(t, render.CSV)
		for _, separator := range ",;\t" {
			reader := csv.NewReader(strings.NewReader(written))
			reader.Comma = separator
			reader.LazyQuotes = true
			reader.FieldsPerRecord = -1
			rows, err := reader.ReadAll()
			if err != nil {
				t.Fatal(err)
			}
			for _, row := range rows {
				for _, cell := range row {
					if strings.IndexAny(strings.TrimLeft(cell, ` "`), "=+-@") == 0 {
						t.Errorf("%q split at %q has the formula %q", written, separator, cell)
					}
				}
			}
		}
	}
	wantText(t, of(&answer.Answer{Notes: []string{"a; b-c"}}).as(t, render.CSV), "note\n\"a; b-c\"\n")
}
