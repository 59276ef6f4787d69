package disk_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/houserule/houserule/interp"
	"github.com/houserule/houserule/interp/disk"
)

func TestADriveWithNoLocksStillSaves(t *testing.T) {
	for _, refusal := range []error{syscall.ENOLCK, syscall.ENOTSUP, syscall.EOPNOTSUPP, syscall.ENOSYS} {
		t.Chdir(t.TempDir())
		disk.RefuseLocks(t, refusal)
		rules, err := interp.Parse("keep", "kind hero\n  has level = 1\n")
		if err != nil {
			t.Fatal(err)
		}
		join := func(command string) *interp.Session {
			s := interp.NewSession(rules, interp.Options{Files: true})
			if _, err := s.UseCampaign(t.Context(), "a.json"); err != nil {
				t.Fatal(err)
			}
			if _, err := s.Exec(t.Context(), command); err != nil {
				t.Fatal(err)
			}
			return s
		}
		first := join("new hero Mira")
		join("set level = 2")
		if _, err := first.Exec(t.Context(), "set level = 3"); !strings.Contains(fmt.Sprint(err), "changed by another program") {
			t.Errorf("%v: saving over the other's change gave %v", refusal, err)
		}
		if saved, _ := os.ReadFile("a.json"); !strings.Contains(string(saved), `"level": 2`) {
			t.Errorf("%v: the file has %s", refusal, saved)
		}
		if litter, _ := filepath.Glob(".a*"); litter != nil {
			t.Errorf("%v: %v were left", refusal, litter)
		}
	}
}
