package main

import (
	"bytes"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/houserule/houserule/interp"
	"github.com/houserule/houserule/lang"
	"github.com/houserule/houserule/repl/handout"
	"github.com/houserule/houserule/rulesets"
)

// sound loads a ruleset that must have no warnings, and tests that pass.
func sound(t *testing.T, text string) *interp.Ruleset {
	t.Helper()
	rules := passing(t, text)
	if warnings := rules.Warnings(); len(warnings) > 0 {
		t.Errorf("%v\n%s", warnings, text)
	}
	return rules
}

func passing(t *testing.T, text string) *interp.Ruleset {
	t.Helper()
	rules, err := interp.Parse("mine.rules", text)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	tests, err := rules.Test(t.Context(), 1)
	if err != nil || len(tests) == 0 {
		t.Fatalf("%d tests ran: %v", len(tests), err)
	}
	for _, test := range tests {
		if test.Failure != nil {
			t.Errorf("%v\n%s", test.Failure, text)
		}
	}
	return rules
}

// uncommented deletes the # before the lines of the examples whose numbers are listed.
func uncommented(text string, examples ...int) string {
	paragraphs, n := strings.Split(text, "\n\n"), 0
	for i, paragraph := range paragraphs {
		if strings.HasPrefix(paragraph, "## ") {
			n++
			if slices.Contains(examples, n) {
				paragraphs[i] = strings.ReplaceAll(paragraph[1:], "\n#", "\n")
			}
		}
	}
	return strings.Join(paragraphs, "\n\n")
}

func TestStarterExamplesWork(t *testing.T) {
	for _, name := range rulesets.Names() {
		parent, err := interp.Load(name)
		if err != nil {
			t.Fatal(err)
		}
		text := parent.VariantStarter("mine", name)
		changes := func(r *interp.Ruleset) int { return len(parent.Diff(r)) }
		if n := changes(sound(t, text)); n != 0 {
			t.Errorf("the starter for %s makes %d changes", name, n)
		}
		var all []int
		for i := range strings.Count(text, "## ") {
			all = append(all, i+1)
			if n := changes(sound(t, uncommented(text, i+1))); n != 1 {
				t.Errorf("example %d for %s makes %d changes", i+1, name, n)
			}
		}
		reference, err := handout.New(t.Context(), sound(t, uncommented(text, all...)), handout.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var page strings.Builder
		if err := reference.Markdown(&page); err != nil || all == nil || strings.Contains(page.String(), "could not be worked out") {
			t.Errorf("with examples %v, the odds of %s fail: %v", all, name, err)
		}
	}
}

// A bundled ruleset's tests hold its answers, so they must pass when it is flattened.
func TestFlattenedBundledGiveTheSameAnswers(t *testing.T) {
	for _, name := range rulesets.Names() {
		rules, err := interp.Load(name)
		if err != nil {
			t.Fatal(err)
		}
		text := rules.Flatten()
		if differences := rules.Diff(passing(t, text)); len(differences) > 0 || strings.Contains(text, "\nextends ") {
			t.Errorf("%s flattens with the differences %v to:\n%s", name, differences, text)
		}
	}
}

func TestBundledAreTidy(t *testing.T) {
	for _, name := range rulesets.Names() {
		text, err := fs.ReadFile(rulesets.Files, name+".rules")
		if err != nil {
			t.Fatal(err)
		}
		if tidy, err := lang.Format(lang.NewSource(name, string(text))); err != nil || tidy != string(text) {
			t.Errorf("fmt would change rulesets/%s.rules: %v", name, err)
		}
	}
}

func TestSavedLike(t *testing.T) {
	for old, want := range map[string]string{
		"x\n":                         "a\n",
		"x\r\n":                       "a\r\n",
		"x\r":                         "a\r",
		"\xef\xbb\xbfx\r\n":           "\xef\xbb\xbfa\r\n",
		"\xff\xfex\x00\r\x00\n\x00":   "\xff\xfea\x00\r\x00\n\x00",
		"\xfe\xff\x00x\x00\n":         "\xfe\xff\x00a\x00\n",
		"\xff\xfe\x0d\x01\n\x00x\x00": "\xff\xfea\x00\n\x00", // č has the byte of a carriage return
	} {
		if got, err := savedLike([]byte(old), "a\n"); err != nil || !bytes.Equal(got, []byte(want)) {
			t.Errorf("like %q: got %q, want %q: %v", old, got, want, err)
		}
	}
}
