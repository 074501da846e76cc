package isolate

import (
	"encoding/json"
	"errors"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

func init() { Register(workerRole, runWorkerInit) }

func runWorkerInit(args []string) int {
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, unix.SIGINT, unix.SIGTERM, unix.SIGHUP, unix.SIGQUIT)
	role, err := startWorker(args[0])
	if err != nil {
		return failSetup(err)
	}
	go func() {
		for received := range signals {
			_ = unix.Kill(role, received.(syscall.Signal))
		}
	}()
	for {
		var status unix.WaitStatus
		pid, err := unix.Wait4(-1, &status, 0, nil)
		switch {
		case err != nil && !errors.Is(err, unix.EINTR):
			return failSetup(err)
		case pid == role && status.Signaled():
			return 128 + int(status.Signal())
		case pid == role:
			return status.ExitStatus()
		}
	}
}

func startWorker(encodedPlan string) (pid int, err error) {
	var plan workerPlan
	if err := json.Unmarshal([]byte(encodedPlan), &plan); err != nil {
		return 0, err
	}
	if err := Enter("worker"); err != nil {
		return 0, err
	}
	if err := mountWorkerView(plan.Layers); err != nil {
		return 0, err
	}
	if err := os.Chdir(plan.Dir); err != nil {
		return 0, err
	}
	runtime.LockOSThread()
	if err := RestrictChildren(); err != nil {
		return 0, err
	}
	files := make([]uintptr, lifelineFD+1+plan.Files)
	for fd := range files {
		files[fd] = uintptr(fd)
	}
	pid, err = syscall.ForkExec(plan.Program, plan.Args, &syscall.ProcAttr{Env: os.Environ(), Files: files})
	// The other side of a passed pipe must see it close when the role closes it.
	for index := range plan.Files {
		_ = File(index).Close()
	}
	return pid, err
}

func mountWorkerView(layers []layer) error {
	// What stays in sight is taken hold of before anything covers it.
	trees := make([]*os.File, len(layers))
	for i, layer := range layers {
		source := layer.Path
		if layer.Access == hidden {
			if info, err := os.Stat(source); err != nil || info.IsDir() {
				continue
			}
			source = os.DevNull
		}
		tree, err := CloneTree(source, layer.Access == writable)
		if err != nil {
			return err
		}
		defer tree.Close()
		trees[i] = tree
	}
	if err := MakeReadOnly("/"); err != nil {
		return err
	}
	if err := errors.Join(MountDev("/dev"), mountGuardedProc()); err != nil {
		return err
	}
	for i, layer := range layers {
		var err error
		if trees[i] == nil {
			err = MountTmpfs(layer.Path, "mode=1777")
		} else {
			err = Attach(trees[i], layer.Path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// mountGuardedProc makes the kernel's settings read-only, since a worker that root started may write them.
// A nested role can mount its /proc only while a whole one is mounted somewhere, so one is kept under /dev/shm.
func mountGuardedProc() error {
	failures := []error{MountProc("/dev/shm/proc"), MountTmpfs("/dev/shm", "mode=1777"), MountProc("/proc")}
	for _, path := range existing("/proc/sys", "/proc/sysrq-trigger", "/proc/irq", "/proc/bus") {
		failures = append(failures, Bind(path, path))
	}
	return errors.Join(failures...)
}
