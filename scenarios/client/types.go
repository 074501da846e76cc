package client

import "time"

// The collections.
const (
	Sandboxes = "/v1/sandboxes"
	Networks  = "/v1/networks"
	Disks     = "/v1/disks"
	Templates = "/v1/templates"
	Devices   = "/v1/devices"
)

// The types below hold what the createos CLI keeps of each reply, in its order, so that the fake CLI can print them as they are.

// Sandbox is a sandbox as get and list return it.
type Sandbox struct {
	ID                    string     `json:"id"`
	Name                  string     `json:"name,omitempty"`
	Status                string     `json:"status"`
	IP                    string     `json:"ip,omitempty"`
	VCPU                  int        `json:"vcpu"`
	MemMiB                int        `json:"mem_mib"`
	DiskMiB               int64      `json:"disk_mib"`
	CreatedAt             time.Time  `json:"created_at"`
	RunningAt             *time.Time `json:"running_at,omitempty"`
	DestroyedAt           *time.Time `json:"destroyed_at,omitempty"`
	SpawnMS               float64    `json:"spawn_ms,omitempty"`
	Shape                 string     `json:"shape,omitempty"`
	Rootfs                string     `json:"rootfs,omitempty"`
	Egress                []string   `json:"egress,omitempty"`
	SSHPubkeys            []string   `json:"ssh_pubkeys,omitempty"`
	CreatedBy             string     `json:"created_by,omitempty"`
	Region                string     `json:"region"`
	IngressEnabled        bool       `json:"ingress_enabled"`
	IngressURLTemplate    string     `json:"ingress_url_template,omitempty"`
	BandwidthIngressBytes int64      `json:"bandwidth_ingress_bytes,omitempty"`
	Envs                  []string   `json:"envs,omitempty"` // names only
	PausedAt              *time.Time `json:"paused_at,omitempty"`
	LastResumedAt         *time.Time `json:"last_resumed_at,omitempty"`
	ForkedFrom            string     `json:"forked_from,omitempty"`
	AutoPauseAfterSeconds int        `json:"auto_pause_after_seconds,omitempty"`

	Labels map[string]string `json:"labels,omitempty"`
}

// Ended reports whether the sandbox's status can no longer change.
func (s Sandbox) Ended() bool { return s.Status == "destroyed" || s.Status == "failed" }

// Gone reports whether the sandbox has ended or is being destroyed.
func (s Sandbox) Gone() bool { return s.Ended() || s.Status == "destroying" }

// Command is what exec runs.
type Command struct {
	Cmd    string            `json:"cmd"`
	Args   []string          `json:"args,omitempty"`
	Stdin  string            `json:"stdin,omitempty"`
	Env    map[string]string `json:"env,omitempty"`
	Stream bool              `json:"stream,omitempty"`
}

// Result is the outcome of a buffered exec.
type Result struct {
	Stdout   string `json:"stdout"`
	Stderr   string `json:"stderr"`
	ExitCode int    `json:"exit_code"`
	Error    string `json:"error,omitempty"`
}

// ExecFrame is a line of a streamed exec.
type ExecFrame struct {
	Stdout   string `json:"stdout"`
	Stderr   string `json:"stderr"`
	ExitCode *int   `json:"exit_code"`
	Error    string `json:"error"`
}

// Process is a managed process.
type Process struct {
	ID         string   `json:"process_id"`
	Kind       string   `json:"kind"`
	Cmd        string   `json:"cmd,omitempty"`
	Args       []string `json:"args,omitempty"`
	Cwd        string   `json:"cwd,omitempty"`
	Foreground *struct {
		PID int    `json:"pid"`
		Cmd string `json:"cmd"`
	} `json:"foreground,omitempty"`
	PID          int        `json:"pid"`
	State        string     `json:"state"`
	LeaderExited bool       `json:"leader_exited"`
	TreeExited   bool       `json:"tree_exited"`
	CreatedAt    time.Time  `json:"created_at"`
	FinishedAt   *time.Time `json:"finished_at,omitempty"`
	ExitCode     *int       `json:"exit_code,omitempty"`
	Signal       string     `json:"signal,omitempty"`
	Output       struct {
		OldestSeq int64 `json:"oldest_seq"`
		NewestSeq int64 `json:"newest_seq"`
		Bytes     int64 `json:"bytes"`
	} `json:"output"`
}

// ProcessFrame is a line of a process's output stream: data, heartbeat, exit or error.
type ProcessFrame struct {
	Type     string `json:"type"`
	Seq      int64  `json:"seq"`
	Stream   string `json:"stream"`
	Data     []byte `json:"data_base64"`
	ExitCode *int   `json:"exit_code"`
	Signal   string `json:"signal"`
	Error    string `json:"error"`
}

// Network is a private network. Only a get of it lists its members.
type Network struct {
	ID          string    `json:"id"`
	Name        string    `json:"name"`
	CreatedAt   time.Time `json:"created_at"`
	MemberCount int       `json:"member_count,omitempty"`
	Members     []Member  `json:"members,omitempty"`
}

// Member is a sandbox in a network.
type Member struct {
	SandboxID string `json:"sandbox_id"`
	Status    string `json:"status"`
	IP        string `json:"ip,omitempty"`
	Name      string `json:"name,omitempty"`
}

// Disk is a bucket that sandboxes can mount.
type Disk struct {
	ID        string     `json:"id"`
	Name      string     `json:"name"`
	Kind      string     `json:"kind"`
	Config    DiskConfig `json:"config"`
	CreatedAt time.Time  `json:"created_at"`
}

// DiskConfig says where a disk's bucket is.
type DiskConfig struct {
	Bucket       string `json:"bucket"`
	Endpoint     string `json:"endpoint"`
	Region       string `json:"region,omitempty"`
	UsePathStyle bool   `json:"use_path_style,omitempty"`
}

// Mount is a disk in a sandbox.
type Mount struct {
	DiskID      string `json:"disk_id"`
	Name        string `json:"name,omitempty"`
	MountPath   string `json:"mount_path"`
	MountStatus string `json:"mount_status,omitempty"`
}

// Template is a root file system built from a Dockerfile.
type Template struct {
	ID            string     `json:"id"`
	Name          string     `json:"name"`
	Base          string     `json:"base"`
	Status        string     `json:"status"`
	Ext4SizeBytes int64      `json:"ext4_size_bytes"`
	CreatedAt     time.Time  `json:"created_at"`
	BuiltAt       *time.Time `json:"built_at,omitempty"`
	Dockerfile    string     `json:"dockerfile,omitempty"`
}
