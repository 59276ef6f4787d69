// Package rulesets holds the rulesets that are built into the program.
package rulesets

import (
	"embed"
	"slices"
	"strings"

	"github.com/houserule/houserule/stdlib/value"
)

// Files has each bundled ruleset as NAME.rules.
//
//go:embed *.rules
var Files embed.FS

// Names lists the bundled rulesets in alphabetical order.
func Names() []string {
	entries, _ := Files.ReadDir(".") // the folder is compiled in
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = strings.TrimSuffix(entry.Name(), ".rules")
	}
	return names
}

// Has reports whether a ruleset of this name, in any letter case, is bundled.
func Has(name string) bool { return slices.Contains(Names(), value.Fold(name)) }

// Text returns a bundled ruleset, or "" if none has this name.
func Text(name string) string {
	data, _ := Files.ReadFile(name + ".rules")
	return string(data)
}
