package lang

// The ruleset= setting decides which ruleset the rest of a question is read
// against, so it is found before the question is parsed.

// RulesetSetting returns the names or paths that a command's ruleset= lists,
// or nil if it has none. Their Keys are as written.
func RulesetSetting(command Span) []Name {
	tokens := scanLines(command)
	from, to := findRulesets(tokens)
	if from == to {
		return nil
	}
	var names []Name
	for _, part := range splitAtCommas(tokens[from+2 : to]) {
		names = append(names, Name{part.Unquoted(), part})
	}
	return names
}

func findRulesets(tokens []token) (from, to int) {
	for i := 1; i+2 < len(tokens); i++ {
		if !tokens[i].is(tWord, "ruleset") || !tokens[i+1].is(tMark, "=") {
			continue
		}
		to = i + 2
		for depth := 0; to < len(tokens) && (to == i+2 || depth > 0 || tokens[to].touches && tokens[to].text != ","); to++ {
			depth += tokens[to].depthChange()
		}
		return i, to
	}
	return 0, 0
}

// withoutRulesets drops the setting from a question, and a `with` that it leaves bare.
func withoutRulesets(tokens []token) []token {
	from, to := findRulesets(tokens)
	if verb := tokens[0].text; from == to || verb != "odds" && verb != "mean" && verb != "expect" {
		return tokens
	}
	endsClause := to == len(tokens) || tokens[to].kind == tKeyword || tokens[to].text == "is"
	if tokens[from-1].is(tKeyword, "with") && endsClause {
		from--
	}
	return append(tokens[:from], tokens[to:]...)
}

// splitAtCommas returns the stretches between commas, leaving out square brackets.
func splitAtCommas(tokens []token) (parts []Span) {
	fresh := true
	for _, t := range tokens {
		switch {
		case t.text == "," || t.text == "[" || t.text == "]":
			fresh = true
		case fresh:
			parts = append(parts, t.span)
			fresh = false
		default:
			parts[len(parts)-1] = lastOf(parts).To(t.span)
		}
	}
	return parts
}
