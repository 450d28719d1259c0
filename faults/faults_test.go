package faults_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hpcbench/hpcbench/faults"
	"github.com/hpcbench/hpcbench/internal/harness/pattern"
	"github.com/hpcbench/hpcbench/internal/harness/sweep"
	"github.com/hpcbench/hpcbench/suites"
)

func TestEntriesAreComplete(t *testing.T) {
	const reportWidth = 94
	name := regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)+$`)
	seen := map[string]bool{}
	for _, f := range faults.All() {
		if !name.MatchString(f.Name) || seen[f.Name] {
			t.Errorf("the name %q is malformed, or given twice", f.Name)
		}
		seen[f.Name] = true
		if !strings.HasSuffix(f.Summary, ".") || utf8.RuneCountInString(f.Summary) > reportWidth {
			t.Errorf("%s: the summary must be a sentence that fits a line", f.Name)
		}
		if f.Meets == "" || len(f.With) == 0 || slices.ContainsFunc(f.With, func(release string) bool { return slices.Contains(f.Without, release) }) {
			t.Errorf("%s: it must say who meets it, and in which releases", f.Name)
		}
		if f.Proof == "" && (f.Rule == "" || f.Witness() == "") {
			t.Errorf("%s: with no proof, it needs a rule and a witness", f.Name)
		}
		if _, err := os.Stat("../docs/findings/" + f.Proof); err != nil {
			t.Errorf("%s: %v", f.Name, err)
		}
	}
}

// The harness passes over a case of the catalogue that no library takes, so a slip in a name shows only here.
func TestTriggersNameRealCases(t *testing.T) {
	catalog, err := sweep.NewCatalog(suites.All(), sweep.Libraries{})
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range faults.All() {
		t.Run(f.Name, func(t *testing.T) {
			for _, trigger := range f.Triggers {
				vet(t, catalog, trigger)
			}
		})
	}
}

func vet(t *testing.T, catalog *sweep.Catalog, trigger faults.Trigger) {
	cases, err := pattern.Parse(trigger.Cases)
	if err == nil {
		err = cases.Vet(catalog.Axes())
	}
	if err != nil {
		t.Error(err)
	}
	if _, err := regexp.Compile(strings.Join(trigger.Symptoms, "|")); err != nil || len(trigger.Symptoms) == 0 {
		t.Errorf("the symptoms %q: %v", trigger.Symptoms, err)
	}
	ways := slices.DeleteFunc([]bool{trigger.Model != "", trigger.Detour != "", trigger.Controls != nil}, func(has bool) bool { return !has })
	if len(ways) != 1 || len(trigger.Witnesses) == 0 {
		t.Fatalf("%s needs a witness, and one of a model, a detour and controls", trigger.Cases)
	}
	for _, name := range slices.Concat(trigger.Witnesses, trigger.Spared) {
		if _, err := catalog.Resolve(name); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
	}
	items, _ := catalog.Resolve(trigger.Witnesses[0])
	witness := items[0]
	sharesWitness := trigger.Trait == "displaced" // Its witness is displaced by origin=bottom.
	if trigger.Trait != "" && !witness.Def.HasTrait(witness.Case, trigger.Trait) && !sharesWitness {
		t.Errorf("%s lacks the trait %s", witness.Name(), trigger.Trait)
	}
	for _, control := range trigger.Controls {
		changes, err := pattern.Parse(trigger.Suite() + "/" + control)
		if err == nil {
			err = changes.Vet(catalog.Axes())
		}
		if err != nil {
			t.Errorf("the control %s: %v", control, err)
		}
	}
}
