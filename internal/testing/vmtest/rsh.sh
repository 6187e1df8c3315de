#!/bin/sh
# rsh [-l USER] HOST COMMAND... stands in for ssh in a guest.
user=root
if [ "$1" = -l ]; then
	user=$2
	shift 2
fi
host=$1
shift
# shellcheck disable=SC2016 # They are the inner shell's arguments.
exec ip netns exec "$host" unshare -u sh -c 'hostname "$0"; exec su -p "$1" -c "$2"' "$host" "$user" "$*"
