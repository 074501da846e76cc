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
		if layer.Access == hidden {
			continue
		}
		tree, err := CloneTree(layer.Path, layer.Access == writable)
		if err != nil {
			return err
		}
		defer tree.Close()
		trees[i] = tree
	}
	if err := MakeReadOnly("/"); err != nil {
		return err
	}
	if err := errors.Join(MountDev("/dev"), MountProc("/proc")); err != nil {
		return err
	}
	for i, layer := range layers {
		var err error
		if layer.Access == hidden {
			err = hide(layer.Path)
		} else {
			err = Attach(trees[i], layer.Path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func hide(path string) error {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return Bind("/dev/null", path)
	}
	return MountTmpfs(path, "mode=1777")
}
