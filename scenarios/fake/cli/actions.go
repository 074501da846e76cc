package cli

// action is what the fake does for a command.
type action struct {
	do func(*run) error
	// flags are those that it acts on. Any other that the contract declares is "not faked".
	flags     string
	signedOut bool // it needs no credential
}

const (
	globalFlags  = "debug api-url sandbox-api-url sandbox-gateway api-key output help version"
	confirmFlags = "yes force"
	processFlags = "cwd env pty rows cols after "
)

var actions = map[string]action{
	"login":   {do: (*run).login, flags: "token", signedOut: true},
	"logout":  {do: (*run).logout, signedOut: true},
	"version": {do: (*run).version, signedOut: true},
	"ask":     {signedOut: true},
	"upgrade": {signedOut: true},
	"whoami":  {do: (*run).whoami},

	"sandbox create": {do: (*run).create, flags: "shape name rootfs disk-mib ssh-key egress env ingress network disk auto-pause label"},
	"sandbox list":   {do: (*run).list, flags: "limit offset status all quiet wide label"},
	"sandbox get":    {do: (*run).get},
	"sandbox rm":     {do: (*run).remove, flags: confirmFlags},
	"sandbox edit":   {do: (*run).edit, flags: "ingress add-ssh-key auto-pause label"},
	"sandbox pause":  {do: func(r *run) error { return r.change("pause", "paused", "Paused") }},
	"sandbox resume": {do: func(r *run) error { return r.change("resume", "running", "Resumed") }},
	"sandbox fork":   {do: (*run).fork, flags: "paused ssh-key egress"},
	"sandbox exec":   {do: (*run).exec, flags: "stream env"},
	"sandbox push":   {do: (*run).push},
	"sandbox pull":   {do: (*run).pull},
	"sandbox shell":  {do: (*run).shell, flags: "yes"},
	"sandbox tunnel": {do: (*run).tunnel, flags: "local remote bind"},
	"sandbox sync":   {do: (*run).sync, flags: "local remote identity sshd-wait force yes exclude mode quiet no-ignore-vcs"},
	"sandbox shapes": {do: (*run).shapes},
	"sandbox rootfs": {do: (*run).rootfs},

	"sandbox firewall show":  {do: (*run).showFirewall},
	"sandbox firewall set":   {do: (*run).setFirewall},
	"sandbox firewall clear": {do: func(r *run) error { return r.putEgress([]string{}) }, flags: confirmFlags},

	"sandbox process run":         {do: (*run).runProcess, flags: processFlags + "no-follow all timeout"},
	"sandbox process start":       {do: (*run).startProcess, flags: processFlags + "follow"},
	"sandbox process shell":       {do: (*run).startShell, flags: "cwd env rows cols cmd no-attach"},
	"sandbox process attach":      {do: onProcess((*run).attachProcess), flags: "after no-follow stdin raw"},
	"sandbox process list":        {do: (*run).listProcesses},
	"sandbox process get":         {do: onProcess((*run).getProcess)},
	"sandbox process input":       {do: onProcess((*run).sendInput), flags: "text file base64"},
	"sandbox process close-stdin": {do: onProcess((*run).closeStdin)},
	"sandbox process resize":      {do: onProcess((*run).resize), flags: "rows cols"},
	"sandbox process signal":      {do: onProcess((*run).signal)},
	"sandbox process wait":        {do: onProcess((*run).waitProcess), flags: "all timeout"},
	"sandbox process stop":        {do: onProcess((*run).stopProcess), flags: "grace " + confirmFlags},

	"sandbox network create": {do: (*run).createNetwork},
	"sandbox network ls":     {do: (*run).listNetworks},
	"sandbox network show":   {do: (*run).showNetwork},
	"sandbox network rm":     {do: removeEach("network", (*run).removeNetwork), flags: confirmFlags},
	"sandbox network attach": {do: (*run).attachNetwork},
	"sandbox network detach": {do: (*run).detachNetwork, flags: "yes"},

	"sandbox disk create": {do: (*run).createDisk, flags: "bucket endpoint access-key secret-key region path-style"},
	"sandbox disk ls":     {do: (*run).listDisks},
	"sandbox disk show":   {do: (*run).showDisk},
	"sandbox disk rm":     {do: removeEach("disk", (*run).removeDisk), flags: confirmFlags},
	"sandbox disk attach": {do: (*run).attachDisk},
	"sandbox disk detach": {do: (*run).detachDisk, flags: "yes"},

	"sandbox template submit": {do: (*run).submitTemplate, flags: "file no-follow"},
	"sandbox template ls":     {do: (*run).listTemplates},
	"sandbox template show":   {do: (*run).showTemplate, flags: "dockerfile"},
	"sandbox template logs":   {do: (*run).templateLogs, flags: "follow"},
	"sandbox template rm":     {do: removeEach("template", (*run).removeTemplate), flags: confirmFlags},

	"sandbox devices register":   {do: (*run).registerDevice, flags: "name"},
	"sandbox devices unregister": {do: (*run).unregisterDevice},
	"sandbox devices list":       {do: (*run).listDevices},
	"sandbox devices remove":     {do: (*run).removeDevice, flags: "yes"},
}
