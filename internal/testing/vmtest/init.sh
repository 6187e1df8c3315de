#!/bin/sh
# The first process of a guest. It makes the hosts, runs /script, and tells the kernel's log how that ended.
set -e
export PATH=/usr/sbin:/usr/bin:/usr/local/bin

run_script() {
	echo "Linux $(uname -rm) is up after $(cut -d' ' -f1 /proc/uptime) s"
	dmesg -n 7
	echo '<5>init: ready' >/dev/kmsg
	status=0
	sh /script || status=$?
	echo "<5>init: status $status" >/dev/kmsg
	busybox poweroff -f
}

# Under systemd, script.service runs this file again.
[ $$ = 1 ] || run_script

/usr/bin/busybox mkdir -p /usr/local/bin
/usr/bin/busybox --install -s /usr/local/bin
mkdir -p /dev /proc /sys /run /tmp /var
ln -s /run /var/run
mount -t devtmpfs dev /dev
mount -t tmpfs run /run
mount -t proc proc /proc
mount -t sysfs sys /sys
mkdir /dev/shm
chmod 1777 /tmp /dev/shm
printf '%s\n' root:x:0:0::/:/bin/sh ann:x:1000:1000::/tmp:/bin/sh >/etc/passwd
printf '%s\n' root:x:0: ann:x:1000: >/etc/group
echo /usr/local/bin/modprobe >/proc/sys/kernel/modprobe
ip link set lo up

# A virtio device appears only once its bus has a driver.
for _ in pci virtio; do
	sort -u /sys/bus/*/devices/*/modalias | grep -E '^(pci|virtio):' | xargs modprobe -qa || true
done
until [ -e /dev/hvc0 ] && stty -F /dev/hvc0 >/dev/null 2>&1; do sleep 0.1; done
exec </dev/null >/dev/hvc0 2>&1
stty -F /dev/hvc0 -onlcr

# The last byte of a NIC's address counts from zero.
ip netns add host0
ip netns add host1
for nic in /sys/class/net/eth*; do
	number=$((0x$(cut -d: -f6 "$nic/address")))
	ip link set "${nic##*/}" netns host$((number % 2)) name nic$((number / 2))
done
for number in 0 1; do
	rsh host$number "ip link set lo up
		for nic in \$(ls /sys/class/net | grep nic); do
			ip link set \$nic name eth\${nic#nic}
			ethtool -L eth\${nic#nic} combined 4 2>/dev/null
			ip link set eth\${nic#nic} up
		done
		ip address add 10.0.0.$((number + 1))/24 dev eth0"
done
rsh host0 timeout 60 "sh -c 'until ping -c 1 -W 1 10.0.0.2; do :; done'" >/dev/null

[ -e /unit ] || run_script
: >/etc/machine-id # or a first boot would enable every unit
chmod a-x /usr/lib/systemd/system/*.service
xargs systemctl -q --root=/ enable script.service </unit
exec ip netns exec host0 /usr/lib/systemd/systemd --unit=multi-user.target
