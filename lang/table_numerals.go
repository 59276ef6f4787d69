package lang

import (
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/houserule/houserule/stdlib/num"
)

var (
	digitsAndCommas = pattern(`\d[\d,]*\d`)
	thousands       = pattern(`^[1-9]\d{0,2}(,\d{3})+$`)
	fraction        = pattern(`^([-+]?)(?:(\d+) )?(\d{1,9})/(\d{1,9})$`)
	vulgarFraction  = pattern(` ?[¼-¾⅐-⅞]`)
)

// withoutThousands takes the commas out of numbers such as 1,500.
func withoutThousands(text string) string {
	if !strings.Contains(text, ",") {
		return text
	}
	return digitsAndCommas().ReplaceAllStringFunc(text, func(number string) string {
		if thousands().MatchString(number) {
			return strings.ReplaceAll(number, ",", "")
		}
		return number
	})
}

// parseNumber reads a number as a table prints it: 12, -0.5, 1/2, ½ or 1 1/2.
func parseNumber(text string) (num.Num, bool) {
	if strings.ContainsAny(text, "¼½¾⅓⅔⅛") {
		text = vulgarFraction().ReplaceAllStringFunc(text, func(sign string) string {
			return " " + strings.Replace(norm.NFKC.String(strings.TrimSpace(sign)), "⁄", "/", 1)
		})
		text = strings.NewReplacer("- ", "-", "+ ", "+").Replace(strings.TrimSpace(text))
	}
	if !strings.Contains(text, "/") {
		return num.Parse(text)
	}
	parts := fraction().FindStringSubmatch(text)
	if parts == nil || !isFraction(parts[3], parts[4]) {
		return num.Num{}, false
	}
	whole, ok := num.Parse("0" + parts[2])
	part, _ := num.Parse(parts[3] + "/" + parts[4])
	if parts[1] == "-" {
		return whole.Add(part).Neg(), ok
	}
	return whole.Add(part), ok
}

// isFraction tells 1/8, 2/6 and 3/2 from pairs such as 30/120, 2/1 and 11/6.
// People write fractions in their lowest terms, apart from chances on a d6,
// and go past one only in halves, thirds and quarters.
func isFraction(numerator, denominator string) bool {
	top, _ := strconv.Atoi(numerator)
	bottom, _ := strconv.Atoi(denominator)
	if bottom == 6 && top <= bottom {
		return true
	}
	if top+1 == bottom && bottom > 10 { // a range of critical hits
		return false
	}
	isInReach := bottom > 1 && (top < bottom || bottom <= 4)
	for bottom > 0 {
		top, bottom = bottom, top%bottom
	}
	return isInReach && top == 1
}
