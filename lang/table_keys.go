package lang

import (
	"slices"
	"strconv"
	"strings"

	"github.com/houserule/houserule/stdlib/num"
	"github.com/houserule/houserule/stdlib/value"
)

// parseKey reads the first cell of a row, and fills in its Expr.
func (b *builder) parseKey(cell *Cell, percentile bool) []Key {
	typed := plainText(cell.Text)
	cell.Expr = literal(value.NewText(cell.Text), cell.Span)
	if typed == "" || typed == `""` || typed == "''" {
		b.failf(cell.Span, "This row has nothing in its first cell.").
			Try("Give it a name, a number or a range such as 4-5. If it goes on from the row above, join the two.")
		return nil
	}
	keys := numericKeys(typed, percentile)
	if keys == nil {
		keys = namedKeys(cell)
		cell.Expr.Value = value.NewText(keys[0].Name)
		return append(keys, numericKeys(inSigns(typed), percentile)...)
	}
	cell.Text = typed
	cell.Expr.Value = value.NewText(typed)
	if len(keys) == 1 && keys[0].Low == keys[0].High {
		cell.Expr.Value = keys[0].Low
	}
	if !percentile && isOneNumberOrTwo(typed) {
		b.failf(cell.Span, "The key %s could be one number or two.", typed).
			Try("Write a large number without its comma, or put a space after the comma between two keys.")
	}
	for _, key := range keys {
		if key.Low != nil && key.High != nil && key.Low.Cmp(key.High.Num) > 0 {
			b.failf(cell.Span, "The range %s runs backwards.", typed).Try("Put the lower number first.")
		}
	}
	return keys
}

// isOneNumberOrTwo spots keys such as 99,100 and 120,121, whose second half follows from the first.
func isOneNumberOrTwo(typed string) bool {
	before, after, _ := strings.Cut(typed, ",")
	first, err := strconv.Atoi(before[strings.LastIndexByte(before, '-')+1:])
	return err == nil && digits(after) == 3 && after[:3] == strconv.Itoa(first+1)
}

// namedKeys lets a row go by its whole name and by each part between commas.
func namedKeys(cell *Cell) []Key {
	name := (&Source{Text: cell.Text}).Whole().Unquoted()
	keys := []Key{{Name: name}}
	if name != cell.Text {
		return keys
	}
	for part := range strings.SplitSeq(withoutThousands(name), ",") {
		part = withoutFootnote(strings.TrimSpace(part))
		if part != "" && part != name {
			keys = append(keys, Key{Name: part})
		}
	}
	return keys
}

var (
	ordinal    = Pattern(`(\d)(?:st|nd|rd|th)\b`)
	comparison = Pattern(`^(<=?|>=?|≤|≥|up to) ?(-?\d{1,9})$`)
	rangeWords = strings.NewReplacer(" to ", "..", " or above", "+", " and up", "+", " or below", "-", " or fewer", "-")
)

// inSigns rewrites 3rd, 1 to 4 or <5 as plain keys. Such a row goes by its words as well.
func inSigns(typed string) string {
	if !strings.ContainsAny(typed, "0123456789") {
		return ""
	}
	if strings.Trim(typed, "0123456789.-+d") == "" {
		return typed
	}
	typed = ordinal().ReplaceAllString(strings.ToLower(typed), "$1")
	parts := comparison().FindStringSubmatch(typed)
	if parts == nil {
		return rangeWords.Replace(typed)
	}
	bound, _ := strconv.Atoi(parts[2])
	switch parts[1] {
	case "<":
		return ".." + strconv.Itoa(bound-1)
	case ">":
		return strconv.Itoa(bound+1) + ".."
	case ">=", "≥":
		return parts[2] + ".."
	}
	return ".." + parts[2]
}

// isNumbered reports whether a cell would be a key of numbers.
func isNumbered(text string) bool { return numericKeys(plainText(text), false) != nil }

// numericKeys reads numbers and ranges with commas between, or returns nil.
// In a percentile table, 00 is 100.
func numericKeys(typed string, percentile bool) (keys []Key) {
	typed = strings.TrimRight(withoutFootnote(typed), "):")
	if !percentile {
		typed = withoutThousands(typed)
	} else if high, wraps := strings.CutPrefix(strings.ReplaceAll(typed, " ", ""), "00-"); wraps && high != "" {
		typed = "00, 1-" + high
	}
	for part := range strings.SplitSeq(typed, ",") {
		key, ok := numericKey(part, percentile)
		if !ok {
			return nil
		}
		keys = append(keys, key)
	}
	return keys
}

var openEnds = [][2]string{
	{" or more", ".."}, {" or higher", ".."}, {" or less", "-"}, {" or lower", "-"}, {"+", ".."},
}

// numericKey reads 4, 4-5, 4..5, -4 - -2, 18+, 6-, ..3 and the like.
func numericKey(text string, percentile bool) (key Key, ok bool) {
	ok = true
	number := func(text string) *value.Number {
		text = strings.TrimSpace(text)
		endsRange := key.Low != nil && key.Low.Sign() > 0
		if percentile && (text == "00" || text == "0" && endsRange) {
			return &value.Number{Num: num.Int(100)}
		}
		n, parsed := parseNumber(text)
		ok = ok && parsed
		return &value.Number{Num: n}
	}
	text = strings.TrimSpace(strings.ReplaceAll(text, "…", ".."))
	for _, words := range openEnds {
		if rest, found := strings.CutSuffix(strings.ToLower(text), words[0]); found {
			text = rest + words[1]
		}
	}
	low, high, isRange := cutRange(text)
	if !isRange {
		key.Low = number(strings.TrimSuffix(text, "."))
		key.High = key.Low
		return key, ok
	}
	if low != "" {
		key.Low = number(low)
	}
	if high != "" {
		key.High = number(high)
	}
	return key, ok && low+high != ""
}

// cutRange cuts at two dots, or at a dash that is no minus sign. 6- is 6 or less.
func cutRange(text string) (low, high string, isRange bool) {
	low, high, isRange = strings.Cut(text, "..")
	dash := strings.IndexByte(text[min(1, len(text)):], '-') + 1
	switch {
	case isRange || dash == 0:
		return low, high, isRange
	case dash == len(text)-1:
		return "", text[:dash], true
	}
	return text[:dash], text[dash+1:], true
}

// Extent returns the whole numbers that some keys cover, if they leave no gap and have no open end.
func Extent(keys []Key) (low, high int64, ok bool) {
	var ranges [][2]int64
	for _, key := range keys {
		if key.Low == nil || key.High == nil {
			return 0, 0, false
		}
		from, isWholeFrom := key.Low.Int64()
		to, isWholeTo := key.High.Int64()
		if !isWholeFrom || !isWholeTo {
			return 0, 0, false
		}
		ranges = append(ranges, [2]int64{from, to})
	}
	slices.SortFunc(ranges, func(a, b [2]int64) int { return slices.Compare(a[:], b[:]) })
	for i, next := range ranges {
		if i > 0 && next[0] != high+1 {
			return 0, 0, false
		}
		low = ranges[0][0]
		high = next[1]
	}
	return low, high, len(ranges) > 0
}
