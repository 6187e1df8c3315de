package labtest

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/xmpi-go/xmpi/internal/lab"
)

// recorder notes how a test was ended.
type recorder struct {
	testing.TB
	verdict string
	reason  any
}

func (r *recorder) Skip(args ...any)  { r.end("skip", args[0]) }
func (r *recorder) Fatal(args ...any) { r.end("fail", args[0]) }

func (r *recorder) end(verdict string, reason any) {
	r.verdict, r.reason = verdict, reason
	runtime.Goexit()
}

func TestUnavailableFailsWhereTheLabIsRequired(t *testing.T) {
	for _, c := range []struct{ ci, required, verdict string }{
		{"", "", "skip"}, {"true", "", "fail"}, {"", "1", "fail"},
	} {
		t.Setenv("CI", c.ci)
		t.Setenv("XMPI_REQUIRE_LAB", c.required)
		r := &recorder{TB: t}
		done := make(chan struct{})
		go func() {
			defer close(done)
			Unavailable(r, lab.ErrPrivilege)
		}()
		<-done
		require.Equal(t, c.verdict, r.verdict)
		require.Equal(t, lab.ErrPrivilege, r.reason)
	}
}
