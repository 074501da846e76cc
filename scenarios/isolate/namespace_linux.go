package isolate

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

func init() { Register(probeRole, runProbe) }

func newNamespaces() (*syscall.SysProcAttr, error) {
	return &syscall.SysProcAttr{
		Cloneflags: unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID |
			unix.CLONE_NEWNET | unix.CLONE_NEWUTS | unix.CLONE_NEWIPC,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}},
		Setsid:      true, // out of reach of the user's terminal, in both directions
	}, ruledOut()
}

func keepFilesFromChildren() {
	_ = unix.CloseRange(lifelineFD, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC) // older kernels fail the probe
}

// runProbe needs each thing that a machine may refuse even though it lets the namespaces be made.
func runProbe([]string) int {
	if err := Enter("probe"); err != nil {
		return failSetup(err)
	}
	if err := errors.Join(MountProc("/proc"), MountDev("/dev")); err != nil {
		return failSetup(err)
	}
	return 0
}

// Enter is a role's first step before it mounts anything: it cuts its mounts off from the host's,
// names the machine and brings loopback up.
func Enter(hostname string) error {
	if os.Getpid() != 1 {
		return errors.New("this process is not in namespaces of its own")
	}
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return fmt.Errorf("making mounts private: %w", err)
	}
	if err := unix.Sethostname([]byte(hostname)); err != nil {
		return fmt.Errorf("setting the host name: %w", err)
	}
	return configure("lo", unix.SIOCSIFFLAGS, func(request *unix.Ifreq) error {
		request.SetUint16(unix.IFF_UP)
		return nil
	})
}

// SetAddress gives the role one IPv4 address beside loopback's, in place of the last. It leads nowhere else.
func SetAddress(address [4]byte) error {
	set := func(command uint, value []byte) error {
		return configure("lo:0", command, func(request *unix.Ifreq) error { return request.SetInet4Addr(value) })
	}
	if err := set(unix.SIOCSIFADDR, address[:]); err != nil {
		return err
	}
	return set(unix.SIOCSIFNETMASK, []byte{255, 255, 255, 255})
}

func configure(device string, command uint, fill func(*unix.Ifreq) error) error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq(device)
	if err != nil {
		return err
	}
	if err := fill(request); err != nil {
		return err
	}
	return pathError("configure", device, unix.IoctlIfreq(socket, command, request))
}

// RestrictChildren takes from every program that the calling thread starts the power to change mounts
// or the network, or to reach into this process. The caller must be locked to its thread.
func RestrictChildren() error {
	kept := []uintptr{
		unix.CAP_CHOWN, unix.CAP_DAC_OVERRIDE, unix.CAP_FOWNER, unix.CAP_FSETID, unix.CAP_KILL,
		unix.CAP_SETGID, unix.CAP_SETUID, unix.CAP_NET_BIND_SERVICE, unix.CAP_NET_RAW, unix.CAP_SYS_CHROOT,
		unix.CAP_SETFCAP, // needed to be root of a nested namespace
	}
	for capability := uintptr(0); ; capability++ {
		if slices.Contains(kept, capability) {
			continue
		}
		switch err := unix.Prctl(unix.PR_CAPBSET_DROP, capability, 0, 0, 0); {
		case errors.Is(err, unix.EINVAL) && capability > unix.CAP_SETFCAP:
			return nil // past the last that this kernel knows
		case err != nil:
			return fmt.Errorf("dropping capability %d: %w", capability, err)
		}
	}
}
