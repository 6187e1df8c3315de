# shellcheck shell=bash
# For the scripts that unpack Debian packages. Nothing here needs privilege, installs anything or runs a
# package's scripts.
umask 022
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work"/{lists,archives}/partial

# Under root, apt downloads as a user of its own.
chmod 755 "$work"
[[ $EUID != 0 ]] || chown -f _apt "$work/archives/partial" || true

# configure_apt STATUS [SETTING...] confines apt to $work, and has it believe that the packages in the
# file STATUS are installed. The machine's sources, keys and proxies hold. Its hooks do not, since they
# write under /var.
configure_apt() {
	cat >"$work/apt.conf" <<-END
		#clear APT::Update;
		#clear APT::Install;
		#clear AptCli::Hooks;
		#clear DPkg;
		Dir::State "$work";
		Dir::State::lists "$work/lists";
		Dir::State::status "$1";
		Dir::Cache "$work";
		Dir::Cache::archives "$work/archives";
		Dir::Log "$work";
		Debug::NoLocking "true";
		Acquire::Languages "none";
		${*:2}
	END
}

apt_get() {
	apt-get -c "$work/apt.conf" -qq "$@"
}

# download PACKAGE... fetches what apt would install.
download() {
	apt_get install --download-only --no-install-recommends "$@"
}

# unpack TREE makes a new tree of what has been downloaded since the last one. No other user may reach
# it, since it can hold a set-user-ID sudo.
unpack() {
	rm -rf "$1"
	mkdir -p "$1"/{etc,usr/{bin,sbin,lib,libexec,include,share}}
	chmod 700 "$1"
	ln -s usr/{bin,sbin,lib} "$1"
	find "$work/archives" -name '*.deb' | while read -r package; do
		dpkg-deb --fsys-tarfile "$package" | tar -x -C "$1" --keep-directory-symlink --exclude=./usr/share/{doc,locale,man}
		rm "$package"
	done
}
