//go:build unix

package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"unicode/utf8"
)

const (
	ctrlC = "\x03"
	ctrlD = "\x04"
	ctrlR = "\x12"
	up    = "\x1b[A"
	left  = "\x1b[D"
)

func TestThePromptFollowsTheGame(t *testing.T) {
	term := start(t)
	term.enter("load spell-points", "odds cast ", "spell-points> ")
	term.enter("new caster Mira", "spell-points Mira> ")
	term.enter("cast firebal; as default", "Did you mean", "Mira> ")
}

func TestTab(t *testing.T) {
	term := start(t, "spell-points")
	term.press("try CAS\t")
	term.sees("try cast ")
	term.press("\t")
	term.sees("fireball")
	term.press("magic m\t")
	term.sees("try cast magic missile ")
	term.enter("level=20", "Magic Missile")
}

func TestKeysThatMustNotLeave(t *testing.T) {
	term := start(t)
	term.press(ctrlR + ctrlC + "\x00" + "1 +" + ctrlC)
	term.sees("^C")
	term.ready()
	term.press("\x1b[3~")
	term.enter("20 + 22", "42")
	term.press(ctrlD)
	term.ends()
}

func TestEditingKeys(t *testing.T) {
	term := start(t)
	want := func(keys, result string) {
		t.Helper()
		got := term.enter(keys)
		if !strings.HasPrefix(got, result+"\r\n") {
			t.Errorf("%q: got %q, want %s", keys, got, result)
		}
	}
	for _, keys := range [][2]string{{"[H", "[F"}, {"OH", "OF"}, {"[1~", "[4~"}, {"[7~", "[8~"}, {"[1;5H", "[1;2F"}} {
		want("2\x1b"+keys[0]+"1\x1b"+keys[1]+"3", "123")
	}
	for _, keys := range [][2]string{{"[1;5D", "[1;5C"}, {"[1;3D", "[1;3C"}, {"Od", "Oc"}, {"b", "f"}} {
		want("10 + 20\x1b"+keys[0]+"\x1b"+keys[0]+"1\x1b"+keys[1]+"2", "330")
	}
	for _, unknown := range []string{"[15~", "[2;5~", "OP", "[[A", "[?1;2c", "[I", "[23$", "]11;rgb:0/0/0\a", "\x1b"} {
		want("6 * \x1b"+unknown+"7", "42")
	}
	want("\x1bd1 + 40", "41")
	want("\x1bfloor(7/2)", "3")
	want("\x1b[1, 2]", "[1, 2]")
	want("142\x01\x1b[3~", "42")
	want("1 42"+left+left+"\x17", "42")
	want("\"ae\u0301🇩🇪"+left+left+"b\x1b[3~\x05\x7fc\"", "abc")
	want("\"ein Stäbchen\x17Stab\"", "ein Stab")
}

func TestPasting(t *testing.T) {
	term := start(t)
	term.press("\x1b[200~" + strings.Repeat("\troll\t1\t\r\n", 600) + "6 * 7\r\x1b[201~")
	if seen := term.sees("42\r\n"); strings.Count(seen, "\x1b[?2004l1\r\n") != 600 {
		t.Errorf("got %q", seen[:2000])
	}
}

func TestHistoryLastsAndIsSearched(t *testing.T) {
	term := start(t)
	term.enter("6 * 7")
	term.enter("5 * 5")
	term.press("quit\r")
	term.ends()
	term = startIn(t, term.process.Dir, nil)
	term.ready()
	term.enter(up+up, "25")
	term.enter(ctrlR+"6 *", "42")
	term.enter(up, "42")
}

func TestAnswersFitTheWindow(t *testing.T) {
	term := start(t, "spell-points")
	term.resize(40)
	for line := range strings.Lines(term.enter("odds cast fireball")) {
		if utf8.RuneCountInString(strings.TrimRight(line, "\r\n")) > 40 {
			t.Errorf("too wide: %q", line)
		}
	}
	for _, width := range []uint16{uint16(len("spell-points> ")), 5, 1, 0} {
		term.resize(width)
		term.press("cast \t" + left + ctrlC)
		term.sees("\x1b[?2004l")
		term.ready()
		term.enter("6 * 7", "42")
	}
}

func TestRealDice(t *testing.T) {
	term := start(t, "spell-points")
	term.enter("new caster Mira known=spells; dice ask")
	term.press("cast magic missile\r")
	term.sees("d100 for natural? ")
	term.press("101\r")
	term.sees("not 101", "d100 for natural? ")
	term.press("37\r")
	term.sees("d4 for ")
	term.enter("3", "37")
	term.enter("expect damage == 4 and points == 7", "As expected")
	for _, key := range []string{ctrlC, ctrlD} {
		term.press("cast magic missile\r")
		term.sees("d100 for natural? ")
		term.press(key)
		term.sees("Cancelled")
		term.ready()
		term.enter("expect points == 7", "As expected")
	}
}

func TestALongQuestionShowsProgressAndCanBeCancelled(t *testing.T) {
	term := start(t, "--samples", "20000000", "--budget", "1000")
	term.press("odds 20d6kh10\r")
	term.sees("Ctrl-C stops")
	term.press(ctrlC)
	term.sees("Cancelled")
	term.ready()
	term.enter("6 * 7", "42")
}

func TestCtrlCEndsACommandFromTheShell(t *testing.T) {
	term := startIn(t, t.TempDir(), nil, "--samples", "20000000", "--budget", "1000", "odds 20d6kh10")
	term.sees("Ctrl-C stops")
	term.press(ctrlC)
	if err := term.process.Wait(); err == nil || !strings.Contains(err.Error(), "interrupt") {
		t.Errorf("it ended with %v", err)
	}
}

func TestLeavingWithUnsavedChangesAsks(t *testing.T) {
	term := start(t, "spell-points")
	term.enter("new caster Mira")
	term.press(ctrlD)
	term.sees("(y/n) ")
	term.enter("n", "Mira> ")
	term.press("quit\r")
	term.sees("(y/n) ")
	term.press("y\r")
	term.ends()
}

func TestAGameLeftBehindByOpenIsNotForgotten(t *testing.T) {
	term := start(t, "spell-points")
	term.enter("save b.json; new caster Mira; save a.json; set level = 7; open b.json")
	term.press("quit\r")
	term.sees("before `open`", "(y/n) ")
	term.press(ctrlD)
	term.sees("a-recovered.json")
	term.ends()
	startIn(t, term.process.Dir, nil, "open a-recovered.json; expect level == 7").sees("As expected")
}

func TestAKilledScriptLosesNothingThatItReported(t *testing.T) {
	t.Chdir(t.TempDir())
	script := exec.Command("houserule", "spell-points")
	in, _ := script.StdinPipe()
	out, _ := script.StdoutPipe()
	if err := script.Start(); err != nil {
		t.Fatal(err)
	}
	fmt.Fprintln(in, "new caster Mira; save a.json; set level = 7")
	for lines := bufio.NewScanner(out); lines.Scan() && !strings.Contains(lines.Text(), "→ 7"); {
	}
	_ = script.Process.Kill()
	_ = script.Wait()
	if got, err := exec.Command("houserule", "open a-recovered.json; expect level == 7").CombinedOutput(); err != nil {
		t.Errorf("%s", got)
	}
}

func TestLeavingASavedGameDoesNotAsk(t *testing.T) {
	term := start(t, "spell-points")
	term.enter("new caster Mira; save game.json")
	term.press("quit\r")
	term.ends()
}

func TestAHangUpLosesNothing(t *testing.T) {
	for name, hangUp := range map[string]func(*terminal) error{
		"SIGTERM":       func(term *terminal) error { return term.process.Process.Signal(syscall.SIGTERM) },
		"SIGHUP":        func(term *terminal) error { return term.process.Process.Signal(syscall.SIGHUP) },
		"closed window": func(term *terminal) error { return term.file.Close() },
	} {
		t.Run(name, func(t *testing.T) {
			term := start(t, "spell-points")
			term.enter("new caster Mira level=4")
			term.press("set level = 9")
			term.sees("= 9")
			if err := hangUp(term); err != nil {
				t.Fatal(err)
			}
			term.ends()

			term = startIn(t, term.process.Dir, nil)
			offer := regexp.MustCompile(`open [^\r]+`).FindString(term.ready())
			term.enter(offer, "Mira> ")
			term.enter("expect level == 4", "As expected")
			if again := startIn(t, term.process.Dir, nil).ready(); strings.Contains(again, "unsaved") {
				t.Errorf("it is mentioned twice: %q", again)
			}
		})
	}
}

func TestColourIsForTerminalsThatWantIt(t *testing.T) {
	for env, want := range map[string]bool{"TERM=xterm": true, "NO_COLOR=1": false, "TERM=dumb": false} {
		term := startIn(t, t.TempDir(), []string{"NO_COLOR=", env}, "odds 2d6; 6000 + 7")
		if got := term.sees("6007"); strings.Contains(got, "\x1b") != want {
			t.Errorf("%s: got %q", env, got)
		}
	}
}

func TestADumbTerminalGetsAPlainPrompt(t *testing.T) {
	term := startIn(t, t.TempDir(), []string{"TERM=dumb"})
	seen := term.sees("houserule> ")
	term.press("6 * 7\r")
	seen += term.sees("42", "houserule> ")
	if strings.Contains(seen, "\x1b") {
		t.Errorf("got %q", seen)
	}
	term.press(ctrlD)
	term.ends()
}

func TestALongLineAndAClosedPipe(t *testing.T) {
	script := filepath.Join(t.TempDir(), "script")
	if err := os.WriteFile(script, []byte("6 *"+strings.Repeat(" ", 200_000)+"7\n"+strings.Repeat("help\n", 1000)), 0o600); err != nil {
		t.Fatal(err)
	}
	got, err := exec.Command("sh", "-c", `houserule < "$0" | head -n 1`, script).CombinedOutput()
	if string(got) != "42\n" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}
