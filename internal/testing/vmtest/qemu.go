package vmtest

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/vishvananda/netlink"

	"github.com/xmpi-go/xmpi/internal/lab"
	"github.com/xmpi-go/xmpi/internal/lab/labtest"
)

const (
	// timeout is far more than any guest needs, even on a busy machine.
	timeout = 30 * time.Minute
	// virtioQueues leaves one for XDP on each CPU, beside the four that init.sh asks for.
	virtioQueues = 6
	// A warning with a backtrace ends the guest at once. The other options spare the emulator work.
	kernelOptions = "loglevel=5 console_msg_format=syslog panic=-1 oops=panic panic_on_warn=1 " +
		"mitigations=off cryptomgr.notests init_on_alloc=0 tsc=reliable"
	// systemd is to leave alone the NIC's name and the console, which carries the script's output.
	systemdOptions = "net.ifnames=0 audit=0 systemd.getty_auto=no systemd.mask=getty.target systemd.show_status=no"
)

// machines are by architecture. Newer CPUs have instructions that are slow to emulate.
var machines = map[string]struct{ program, options, console string }{
	"amd64": {"qemu-system-x86_64", "-machine q35 -cpu Westmere", "ttyS0"},
	"arm64": {"qemu-system-aarch64", "-machine virt -cpu neoverse-n1", "ttyAMA0"},
}

// boot runs a script in the guest. The test fails unless the script ends well and the kernel is content.
func (g Guest) boot(t *testing.T, script string, files map[string]string) {
	t.Helper()
	initramfs, logPath := g.initramfs(t, script, files), filepath.Join(t.TempDir(), "kernel.log")
	ctx, cancel := context.WithTimeout(t.Context(), timeout)
	defer cancel()
	qemu := g.command(ctx, t, initramfs, logPath)
	qemu.Stdout, qemu.Stderr = t.Output(), t.Output()

	// The lab lends a network namespace, and kills QEMU if this process dies.
	outside := labtest.New(t, lab.Config{}).Hosts[0]
	require.NoError(t, outside.Do(g.makeWires))
	require.NoError(t, outside.Start(qemu))
	err := qemu.Wait()
	if ctx.Err() != nil {
		err = fmt.Errorf("the guest hung for %v", timeout)
	}
	log, _ := os.ReadFile(logPath) // QEMU has said why, if there is none.
	if err == nil {
		err = judge(string(log))
	}
	if err != nil {
		t.Fatalf("%v\nThe kernel's log:\n%s", err, log)
	}
}

var (
	warningLine = regexp.MustCompile(`(?m)^<[0-4]>.*`)
	harmless    = regexp.MustCompile(strings.Join([]string{
		`hrtimer: interrupt took|clocksource: `, // The emulator was kept waiting.
		`XDP RX buffer size|XDP requires MTU`,   // A driver refuses native XDP with jumbo frames.
		`igb .*: enabling UDP RSS`,              // A test has asked for that.
		`igb .*: Reset adapter`,                 // A frame was on its way out as the link was restarted.
		`NFSD: .*(client.* tracking|nfsdcld)`,   // The NFS server of a test keeps nothing for a restart.
	}, "|"))
)

// judge reads the kernel's log, to which init.sh adds a line before the script and one after it.
func judge(log string) error {
	_, log, _ = strings.Cut(log, "init: ready")
	log, after, ended := strings.Cut(log, "init: status ")
	for _, line := range warningLine.FindAllString(log, -1) {
		if !harmless.MatchString(line) {
			return fmt.Errorf("the kernel warned: %s", strings.TrimSpace(line))
		}
	}
	if !ended {
		return errors.New("the guest died")
	}
	if status, _, _ := strings.Cut(after, "\r"); status != "0" {
		return fmt.Errorf("the guest's script ended with status %s", status)
	}
	return nil
}

// command runs QEMU by its own dynamic linker, so that it needs no library of the machine's.
func (g Guest) command(ctx context.Context, t *testing.T, initramfs, logPath string) *exec.Cmd {
	usr, machine := unpacked(t, "qemu/usr"), machines[g.architecture()]
	libraries := usr + "/lib/x86_64-linux-gnu"
	args := []string{
		"--library-path", libraries, usr + "/bin/" + machine.program, "-L", usr + "/share/qemu", "-L", usr + "/share/seabios",
		"-kernel", unpacked(t, g.Kernel, "vmlinuz"), "-initrd", initramfs, "-serial", "file:" + logPath,
		"-append", "console=" + machine.console + " " + kernelOptions + " " + systemdOptions,
	}
	args = append(args, strings.Fields(machine.options+` -accel tcg -smp 2 -m 2G -nodefaults -no-user-config -display none -no-reboot
		-chardev stdio,id=output,signal=off -device virtio-serial-pci -device virtconsole,chardev=output`)...)
	for i := range g.nics() {
		nic, tap := g.NIC, ""
		if g.virtio() {
			nic += fmt.Sprintf(",mq=on,vectors=%d", 2*virtioQueues+2)
			tap = fmt.Sprintf(",queues=%d", virtioQueues)
		}
		args = append(args,
			"-netdev", fmt.Sprintf("tap,id=tap%d,ifname=tap%[1]d,script=no,downscript=no,vhost=off%s", i, tap),
			"-device", fmt.Sprintf("pcie-root-port,id=slot%d,chassis=%d", i, i+1),
			"-device", fmt.Sprintf("%s,netdev=tap%d,bus=slot%[2]d,mac=02:00:00:00:00:%02[2]x,romfile=", nic, i))
	}
	cmd := exec.CommandContext(ctx, libraries+"/ld-linux-x86-64.so.2", args...)
	cmd.Env = []string{"QEMU_MODULE_DIR=" + libraries + "/qemu"}
	return cmd
}

func (g Guest) virtio() bool { return strings.HasPrefix(g.NIC, "virtio") }

// nics counts those of both hosts. An even one is host0's, and is wired to the next.
func (g Guest) nics() int { return 2 * max(g.Ports, 1) }

// makeWires makes a tap for each NIC, and a bridge for each pair.
func (g Guest) makeWires() error {
	const mtu, backlog = 9216, 10000 // frames, which wait while QEMU does
	flags := netlink.TUNTAP_NO_PI | netlink.TUNTAP_VNET_HDR
	if g.virtio() {
		flags |= netlink.TUNTAP_MULTI_QUEUE
	}
	var wire *netlink.Bridge
	for i := range g.nics() {
		if i%2 == 0 {
			wire = &netlink.Bridge{LinkAttrs: netlink.LinkAttrs{Name: fmt.Sprint("wire", i/2), Flags: net.FlagUp}}
			if err := netlink.LinkAdd(wire); err != nil {
				return fmt.Errorf("add %s: %w", wire.Name, err)
			}
		}
		tap := &netlink.Tuntap{LinkAttrs: netlink.LinkAttrs{Name: fmt.Sprint("tap", i)}, Mode: netlink.TUNTAP_MODE_TAP, Flags: flags}
		err := errors.Join(netlink.LinkAdd(tap), netlink.LinkSetMTU(tap, mtu), netlink.LinkSetTxQLen(tap, backlog),
			netlink.LinkSetMaster(tap, wire), netlink.LinkSetUp(tap))
		if err != nil {
			return fmt.Errorf("add %s: %w", tap.Name, err)
		}
	}
	return nil
}
