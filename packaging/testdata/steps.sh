#!/bin/bash
# The steps of TestInstalling: steps.sh STEP CHECKOUT WORK, each in a new mount namespace.
set -euxo pipefail
step=$1 checkout=$2 work=$3
[[ $(readlink /proc/$$/ns/mnt) != "$(readlink /proc/$PPID/ns/mnt)" ]]
unset MAKEFLAGS MAKELEVEL PREFIX DESTDIR SUDO_USER SUDO_UID SLURM_JOB_NODELIST
export GIT_CONFIG_GLOBAL=/dev/null GOFLAGS=-buildvcs=true
cd "$work"

# overlay DIR... discards, with the namespace, whatever is written to the directories.
overlay() {
	local dir layers lower
	for dir; do
		# This replaces the overlay of scripts/with-programs: they stack only two deep, and a container's root is one.
		lower=$dir
		if findmnt --source xmpi-programs --mountpoint "$dir"; then
			umount -n --lazy "$dir"
			lower=$checkout/build/programs$dir:$dir
		fi
		layers=$(mktemp -d -p "$work")
		mount -n -t tmpfs tmpfs "$layers"
		mkdir "$layers"/{upper,work}
		mount -n -t overlay -o "lowerdir=$lower,upperdir=$layers/upper,workdir=$layers/work" overlay "$dir"
	done
}

hide_checkout() { mount -n -t tmpfs tmpfs "$checkout"; }

# says PATTERN COMMAND... succeeds, and fails PATTERN COMMAND... does not; both print the pattern.
says() { "${@:2}" >"$step.out" 2>&1 && grep -q -- "$1" "$step.out"; }
fails() { ! "${@:2}" >"$step.out" 2>&1 && grep -q -- "$1" "$step.out"; }
trap '[[ $? == 0 ]] || cat "$work/$step.out"' EXIT

# demo BIN runs the commands that every kind of installation has.
demo() {
	local command
	for command in "$1"/xmpi*; do
		says "^${command##*/} v0.0.1$" "$command" --version
	done
	says '^pingpong 8 .* us$' "$1/xmpi-run" --lab 2 -n 2 --link xdp "$1/xmpi-bench" pingpong:8:100
}

# complete PREFIX also builds and runs a C program.
complete() {
	demo "$1/bin"
	"$1/bin/xmpicc" -o "$step.program" ranks.c
	says '^2 ranks on' "$1/bin/xmpi-run" --lab 2 -n 2 "./$step.program"
	[[ -e $(PKG_CONFIG_PATH=$1/lib/pkgconfig pkg-config --variable=libdir xmpi)/libmpi.so ]]
	compgen -G "$1/share/man/man1/xmpi-run.1*"
	grep -q '^ExecStart=xmpi-attach ' "$1/lib/systemd/system/xmpi-attach@.service"
	grep -q -- --hostfile "$1"/share/{bash-completion/completions/xmpi-doctor,zsh/*/_xmpi-run}
}

# publish releases the working tree, with edits that are not committed yet.
publish() {
	cp "$checkout/packaging/testdata/ranks.c" .
	git init -q --bare xmpi.git
	export GIT_DIR=$work/xmpi.git GIT_WORK_TREE=$checkout
	git add -A
	git -c user.name=xmpi -c user.email= commit -qm Release
	git tag v0.0.1
}

go_install() {
	local modules
	modules=$(go env GOMODCACHE)
	overlay "$modules"
	hide_checkout
	export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=url.file://$work/xmpi.git.insteadOf GIT_CONFIG_VALUE_0=https://github.com/xmpi-go/xmpi
	# The build cache indexes a module by its version, and this one names other code in every run.
	GODEBUG=goindex=0 GIT_ALLOW_PROTOCOL=file GOPRIVATE=github.com/xmpi-go GOPROXY=file://$modules/cache/download GOSUMDB=off GOBIN=$work/go/bin CGO_ENABLED=0 \
		go install github.com/xmpi-go/xmpi/cmd/xmpi...@v0.0.1
	demo "$work/go/bin"
	says 'Nothing stands' go/bin/xmpi-doctor --lab 2
	fails 'C library is not installed' go/bin/xmpicc ranks.c
	cc -shared -Wl,-soname,libmpi.so.12 -x c /dev/null -o libstub.so
	cc -x c - -x none -Wl,--no-as-needed libstub.so -o needs-mpi <<<'int main(void) { return 0; }'
	fails 'is an MPI program, but .* C library is not installed' go/bin/xmpi-run ./needs-mpi
}

# from_git builds the clone at the checkout's path, for which Go has everything compiled.
from_git() {
	overlay "$(go env GOMODCACHE)" # Go would note the version there.
	git -c advice.detachedHead=false clone -q "file://$work/xmpi.git" clone
	mount -n --bind clone "$checkout"
	make -s -C "$checkout" install dist CFLAGS=-O0 PREFIX="$work/prefix"
	cp "$checkout"/dist/* .

	# As under sudo, which builds nothing. A second install replaces the first.
	again() { SUDO_USER=ann make -s -C "$checkout" GO=false "$@"; }
	mkdir -p "stage dir/opt/bin"
	touch "stage dir/opt/bin/theirs"
	again install DESTDIR="$work/stage dir" PREFIX=/opt
	again install DESTDIR="$work/stage dir" PREFIX=/opt
	diff -r -x theirs prefix "stage dir/opt"
	again uninstall DESTDIR="$work/stage dir" PREFIX=/opt
	[[ $(find "stage dir" ! -type d -o -name xmpi) == "stage dir/opt/bin/theirs" ]]
	fails 'has put nothing' again uninstall DESTDIR="$work/stage dir" PREFIX=/opt
	fails 'absolute path' again install PREFIX=relative
	fails 'overwrite the checkout' again install PREFIX="$checkout"

	hide_checkout
	complete "$work/prefix"
}

from_tarball() {
	hide_checkout
	tar -xf xmpi-0.0.1-linux-*.tar.gz
	mv xmpi-0.0.1-linux-*/ moved
	complete "$work/moved"
}

symbol_versions() {
	dpkg-deb --extract xmpi_0.0.1_*.deb unpacked
	objdump -T unpacked/usr/lib/xmpi/lib/*.so* >symbols
	grep -q GLIBC_ symbols
	[[ -z $(awk '/GLIBC_(2\.(29|[3-9][0-9])|[^2])/' symbols) ]]
	says '^libc6 (>= 2.28)$' dpkg-deb --field xmpi_0.0.1_*.deb Depends
}

# on_old_glibc builds and runs a program with the headers, libraries and loader in SYSROOT.
on_old_glibc() {
	mkdir old
	tar -xf xmpi-0.0.1-linux-*.tar.gz -C old --strip-components=1
	local loader=$SYSROOT/lib64/ld-2.28.so name
	for name in libmpi.so.12 libmpich.so.12 libmpi_abi.so.1 libxmpi.so; do
		LD_TRACE_LOADED_OBJECTS=1 LD_WARN=1 LD_BIND_NOW=1 LD_LIBRARY_PATH=$SYSROOT/lib64 "$loader" "old/lib/xmpi/lib/$name" >"$step.out" 2>&1
		[[ $(grep -cE 'not found|undefined symbol' "$step.out") == 0 ]]
	done
	old/bin/xmpicc --sysroot="$SYSROOT" -B"$SYSROOT/usr/lib64" -Wl,--dynamic-linker="$loader" -o "$step.program" ranks.c
	says '^2 ranks on glibc 2.28$' old/bin/xmpi-run --lab 2 -n 2 -x LD_LIBRARY_PATH="$SYSROOT/lib64" "./$step.program"
}

from_deb() {
	mount -n --rbind /usr /usr
	mount -n -o remount,bind,ro /usr
	overlay /usr/{bin,lib,share} /etc /var/lib/dpkg /var/log
	mount -n -t tmpfs tmpfs /run
	hide_checkout
	dpkg --no-triggers --force-unsafe-io --install xmpi_0.0.1_*.deb
	complete /usr

	# A user has no privilege until root runs the doctor's command. The network is a new one.
	# shellcheck disable=SC2317 # says calls it.
	as_nobody() {
		unshare --net sh -ec 'ip link add eth0 up type veth peer far; ip link set far up; ip address add 10.0.0.1/24 dev eth0
			exec setpriv --reuid nobody --regid nogroup --init-groups xmpi-doctor'
	}
	export PATH=/usr/bin:/usr/sbin
	echo 'Defaults !syslog' >/etc/sudoers
	says 'privilege: none' as_nobody
	sh -ec "$(sed -n 's/^ *as root: \(groupadd\)/\1/p' "$step.out")"
	says 'privilege: capabilities of /usr/lib/xmpi/bin/xmpi-grant' as_nobody
	setcap cap_net_admin,cap_net_raw,cap_bpf=ep /usr/lib/xmpi/bin/xmpi-grant
	says 'lacks CAP_PERFMON, CAP_IPC_LOCK' as_nobody

	dpkg --no-triggers --force-unsafe-io --purge xmpi
	[[ ! -e /usr/lib/xmpi && ! -L /usr/bin/xmpi-run ]]
}

"$step"
