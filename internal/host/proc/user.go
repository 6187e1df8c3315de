package proc

import (
	"errors"
	"fmt"
	"os"
	"os/user"
	"runtime"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// User is the account that called sudo. A nil *User stands for this process's own.
type User struct {
	UID, GID   int
	Groups     []int
	Name, Home string
}

// Caller returns the user who ran this program through sudo, or nil if there is none.
func Caller() (*User, error) {
	id := os.Getenv("SUDO_UID")
	if os.Geteuid() != 0 || id == "" || id == "0" {
		return nil, nil
	}
	uid, uidErr := strconv.ParseUint(id, 10, 32)
	gid, gidErr := strconv.ParseUint(os.Getenv("SUDO_GID"), 10, 32)
	if err := errors.Join(uidErr, gidErr); err != nil {
		return nil, fmt.Errorf("SUDO_UID and SUDO_GID: %w", err)
	}
	u := &User{UID: int(uid), GID: int(gid), Name: os.Getenv("SUDO_USER"), Home: os.Getenv("SUDO_HOME")}
	// An account that only a directory service knows keeps just its primary group.
	if account, err := user.LookupId(id); err == nil {
		u.Home = account.HomeDir
		groups, _ := account.GroupIds()
		for _, group := range groups {
			if number, err := strconv.Atoi(group); err == nil {
				u.Groups = append(u.Groups, number)
			}
		}
	}
	return u, nil
}

// Credential returns what makes a child run as u.
func (u *User) Credential() *syscall.Credential {
	if u == nil {
		return nil
	}
	credential := &syscall.Credential{Uid: uint32(u.UID), Gid: uint32(u.GID)}
	for _, group := range u.Groups {
		credential.Groups = append(credential.Groups, uint32(group))
	}
	return credential
}

// Environ returns this process's environment, with what sudo made root's set back to u's.
func (u *User) Environ() []string {
	if u == nil {
		return os.Environ()
	}
	return append(os.Environ(), "USER="+u.Name, "LOGNAME="+u.Name, "HOME="+u.Home)
}

// Do runs f with u's rights to files. Its thread then gets its own back and lives on, since it may be the parent of
// a child that has a Pdeathsig.
func (u *User) Do(f func() error) error {
	if u == nil {
		return f()
	}
	groups, err := unix.Getgroups()
	if err != nil {
		return err
	}
	result := make(chan error)
	go func() {
		runtime.LockOSThread()
		err := errors.Join(unix.Setgroups(u.Groups), unix.Setfsgid(u.GID), unix.Setfsuid(u.UID))
		if err == nil {
			err = f()
		}
		if errors.Join(unix.Setfsuid(os.Geteuid()), unix.Setfsgid(os.Getegid()), unix.Setgroups(groups)) == nil {
			runtime.UnlockOSThread()
		}
		result <- err
	}()
	return <-result
}

// RunsAs reports whether a process has a user's effective ID. One that has gone has none.
func RunsAs(pid, uid int) bool {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, ids, _ := strings.Cut(string(status), "\nUid:")
	var own, effective int
	_, err := fmt.Sscan(ids, &own, &effective)
	return err == nil && effective == uid
}

// Elevated reports whether this program gained privilege by being run: from file capabilities or a
// set-user-ID bit.
func Elevated() bool {
	const atSecure = 23
	vector, err := unix.Auxv()
	for _, entry := range vector {
		if entry[0] == atSecure {
			return entry[1] != 0
		}
	}
	return err != nil
}
