package lang

// The limits on one logical line.
const (
	MaxTokens  = 10_000
	MaxNesting = 100
)

// Reading a ruleset is work: one for each token that is parsed, and CellWork
// for each cell of a table, blank ones included.
const (
	MaxWork  = 1_500_000
	CellWork = 3
)

// TooMuchWork is the error for passing MaxWork.
func TooMuchWork(at Span) *Error {
	return at.Errorf("This ruleset is past the limit of 1,500,000 words and signs, or 500,000 table cells.")
}

// The limits on what one text or cell may hold.
const (
	maxTextBytes = 1 << 20
	maxElements  = 100_000
)

func tooLong(tokens []token) *Error {
	if len(tokens) > MaxTokens {
		return tokens[0].span.Errorf("This line is past the limit of 10,000 words and signs.").
			Try("Split it into several values.")
	}
	return nil
}
