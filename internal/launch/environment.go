package launch

import (
	"regexp"
	"slices"
)

// RankEnvironment returns the variables that a rank running args starts with, given those that the
// user meant it to have. Of two with one name, the later counts. It is the one place where
// xmpi-run and xmpi-exec add to them, but for the few by which a rank finds its launcher.
func RankEnvironment(args, env []string) ([]string, error) {
	return preload(args[0], env)
}

// ofThisLogin matches the variables that describe this machine or session, and would be wrong on
// another host.
var ofThisLogin = regexp.MustCompile(`^(HOME|USER|LOGNAME|SHELL|MAIL|HOST|HOSTNAME|OLDPWD|TMPDIR|DISPLAY|XAUTHORITY|KRB5CCNAME|(SSH|SUDO|XDG|DBUS|SLURMD?)_\w*)=`)

// portable returns the variables of env that hold on other hosts too.
func portable(env []string) []string {
	return slices.DeleteFunc(slices.Clone(env), ofThisLogin.MatchString)
}
