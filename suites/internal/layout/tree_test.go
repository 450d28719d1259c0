package layout_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hpcbench/hpcbench/datatype"
	"github.com/hpcbench/hpcbench/suites/internal/layout"
	"github.com/hpcbench/hpcbench/suites/internal/layout/tree"
)

func FuzzParseTree(f *testing.F) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		f.Add(layout.RandomTree(r).String())
	}
	f.Fuzz(func(t *testing.T, text string) {
		first, err := tree.Parse(text)
		if err != nil {
			return
		}
		name := first.String()
		again, err := tree.Parse(name)
		if err != nil || again.String() != name || again.Build().String() != first.Build().String() {
			t.Fatalf("%s is spelled %s, which reads as %s, %v", text, name, again, err)
		}
		if strings.ContainsAny(name, " ,/=.") {
			t.Fatalf("%q cannot stand in a case's name", name)
		}
	})
}

func TestRandomTreesCoverConstructors(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	inner := map[string]bool{}
	for range 1500 {
		random := layout.RandomTree(r)
		v := layout.View{Element: random.Build(), Count: 2}
		if err := v.Judgeable(false); err != nil {
			t.Fatalf("%s: %v", random, err)
		}
		for _, child := range random.Children {
			inner[child.Name()] = true
		}
	}
	constructors := int(datatype.KindDup - datatype.KindBasic)
	if want := constructors + len(datatype.Basics()); len(inner) != want {
		t.Errorf("%d of %d constructors and basic types occur inside another: %v", len(inner), want, inner)
	}
}

// stepsBackwards is the fault that TestShrinking narrows down.
func stepsBackwards(t datatype.Type) bool {
	s := t.Spec()
	return (s.Kind == datatype.KindVector && s.Stride < 0 && s.Count > 1) || slices.ContainsFunc(s.Types, stepsBackwards)
}

func TestShrinking(t *testing.T) {
	value := "struct_2+1+3_0+400+800:f64:indexed_1+2_0+3:vector_5_2_-7:subarray_4_2_1_0:i16:char"
	for {
		simpler := tree.Shrink(value)
		i := slices.IndexFunc(simpler, func(text string) bool {
			parsed, err := tree.Parse(text)
			return err == nil && stepsBackwards(parsed.Build())
		})
		if i < 0 {
			break
		}
		value = simpler[i]
	}
	if want := "vector_2_0_-1:char"; value != want {
		t.Errorf("shrunk to %s, want %s", value, want)
	}
}
