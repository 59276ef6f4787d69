module github.com/houserule/houserule

go 1.26.0

require (
	github.com/agnivade/levenshtein v1.2.2
	github.com/alecthomas/participle/v2 v2.1.4
	golang.org/x/text v0.45.0
)
