// Package docs holds the manual. Its tests run every example here and in the
// README, each page in an empty folder of its own. A fenced block's opening
// line says what is done with it:
//
//	rules FILE       writes FILE, which must load unless the next console block shows an error
//	rules            must load by itself
//	text FILE        writes FILE
//	console          runs each "$ houserule ARGS", which may end in "< FILE" or "> FILE"
//	session RULESET  runs each "> COMMAND" in one session, with seed 1; none may fail
//
// The lines below a command are what it must print, blank lines aside, and a
// line "..." stands for any lines. In a table with the column "A question to
// try", each question must be answered by the ruleset that starts its row.
package docs
