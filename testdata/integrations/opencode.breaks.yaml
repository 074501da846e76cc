- {scenario: manifest, file: package.json, old: dist/plugin.js, new: main.ts, says: main.ts}
- {scenario: host-loads, file: plugin.ts, old: export const StandIn, new: const StandIn, says: sandbox_info not found}
- {scenario: disabled, file: plugin.ts, old: '=== "false"', new: '=== "no"', says: registers no tool}
- {scenario: prompt, file: plugin.ts, old: chat.system.transform, new: session.compacting, says: adds to the system prompt}
- {scenario: session-lazy, file: plugin.ts, old: 'let own: string | undefined;', new: 'let own = await create({});', says: 'is 1, want 0'}
- {scenario: session-idle, file: plugin.ts, old: '"session.deleted"', new: '"session.idle"', says: outlasts the end of a turn}
- {scenario: session-next, file: plugin.ts, old: 'own = undefined;', new: ';', says: gets a new sandbox}
- {scenario: session-settings, file: plugin.ts, old: CREATEOS_ROOTFS, new: CREATEOS_IMAGE, says: 'rootfs.*devbox:1'}
- {scenario: exec-failure, file: tools.ts, old: 'exit code ${code}', new: done, says: returns the exit code}
- {scenario: fork-running, file: tools.ts, old: 'if (a.paused)', new: 'if (!a.paused)', says: sandbox_fork failed}

# Shared with Pi.
- {scenario: session-start, file: plugin.ts, old: 'own ??=', new: 'own =', says: Later calls use that sandbox}
- {scenario: session-end, file: plugin.ts, old: '"rm", "--force", own', new: '"pause", own', says: 'paused.*destroys its sandbox'}
- {scenario: signed-out, file: cli.ts, old: new Error(output), new: 'new Error("no luck")', says: tells its user to log in}
- {scenario: exec, file: plugin.ts, old: '(args as Args).sandbox_id ?? own', new: own, says: 'said.*404'}
- {scenario: exec-stderr, file: cli.ts, old: stdout + stderr, new: stdout, says: writes to stderr}
- {scenario: create, file: cli.ts, old: '"--network", networks', new: '"--network", []', says: 'network \$NAME'}
- {scenario: create-refused, file: tools.ts, old: '=> create(a)', new: '=> create(a).catch(() => "created")', says: why the platform refused}
- {scenario: template, file: cli.ts, old: '"--rootfs", rootfs', new: '"--rootfs", []', says: starts from a template}
- {scenario: destroy, file: tools.ts, old: '"rm", "--force", id', new: '"rm", id', says: use --force}
- {scenario: info, file: plugin.ts, old: '(args as Args).sandbox_id ?? own', new: own, says: describes the sandbox that it names}
- {scenario: list-paused, file: tools.ts, old: 'sandbox("list")', new: 'sandbox("list", "--status", "running")', says: shows paused sandboxes}
- {scenario: pause-resume, file: tools.ts, old: 'sandbox("resume", id)', new: 'sandbox("get", id)', says: 'paused.*wakes it'}
- {scenario: fork, file: tools.ts, old: '["--paused"] : []', new: '[] : ["--paused"]', says: makes a running copy}
- {scenario: ingress, file: tools.ts, old: '"on" : "off"', new: '"on" : "on"', says: turns it off again}
- {scenario: preview-url, file: tools.ts, old: '"<port>"', new: '"{port}"', says: the URL of the port}
- {scenario: firewall-set, file: tools.ts, old: '"firewall", "set", id, ...a.rules', new: '"edit", id, ...option("--egress", a.rules)', says: has no flag --egress}
- {scenario: firewall-clear, file: tools.ts, old: '"firewall", "clear"', new: '"firewall", "show"', says: 'old.test.*clears'}
- {scenario: catalog, file: tools.ts, old: 'sandbox("rootfs")', new: 'sandbox("shapes")', says: lists its images}
- {scenario: bandwidth, file: tools.ts, old: .bandwidth.quota_bytes, new: .bandwidth.quota, says: shows the sandbox's quota}
- {scenario: tunnel, file: tools.ts, old: '"--remote", `${a.remote_port}`', new: '"--remote", `${a.local_port}`', says: forwards a local port}
- {scenario: sync, file: cli.ts, old: '"--exclude", excluded', new: '"--exclude", []', says: a.log is there}
- {scenario: sync-quoting, file: cli.ts, old: '"--local", local', new: '"--local", ...local.split(" ")', says: a path with a space}
- {scenario: sync-key, file: plugin.ts, old: 'cleanUp();', new: ';', says: SSH key}
- {scenario: networks, file: tools.ts, old: '"network", "rm", "--yes"', new: '"network", "show"', says: 'network \$NAME is there'}
- {scenario: network-attach, file: tools.ts, old: '"attach", a.name, id', new: '"attach", id, a.name', says: sandbox_network_attach failed}
- {scenario: network-detach, file: tools.ts, old: '"--yes", a.name, id', new: 'a.name, id, "--yes"', says: ignores --yes after a positional}
- {scenario: disks, file: tools.ts, old: '["--path-style"]', new: '[]', says: use_path_style}
- {scenario: disk-attach, file: tools.ts, old: '"attach", id, a.disk_name, a.mount_path', new: '"attach", id, a.disk_name, "/mnt/data"', says: no disk at /mnt/there}
- {scenario: disk-detach, file: tools.ts, old: '"detach", "--yes", id', new: '"detach", id', says: pass --yes}
- {scenario: device-register, file: tools.ts, old: '"--name", a.name', new: '"--name", []', says: registers this machine}
- {scenario: device-status, file: tools.ts, old: '() => sandbox("devices", "list")', new: '() => sandbox("devices", "list").then(JSON.parse)', says: 'crashed: JSON Parse error'}
- {scenario: device-network, file: tools.ts, old: '"detach", "--yes", a.network, await device()', new: '"show", a.network', says: takes it out}
- {scenario: tools-registered, file: tools.ts, old: 'sandbox_images:', new: 'sandbox_rootfs:', says: '^README.md names `sandbox_images`, which is not registered \('}
- {scenario: tools-documented, file: tools.ts, old: 'sandbox_images:', new: 'sandbox_rootfs:', says: '^no page names `sandbox_rootfs` \('}
- {scenario: tools-counted, file: README.md, old: '(33)', new: '(34)', says: 'is not the number of tools: the plugin has 33'}

# New tools: each fault is named once, under its tool, and one that refuses or has its own scenario is not.
- scenario: every-tool
  file: tools.ts
  old: "vpn up` yourself.\"),"
  new: |
    "),
    sandbox_route: define(["sandbox_id"], [], async (_, id) => {
      const headers = { "X-Api-Key": process.env.CREATEOS_API_KEY };
      return (await fetch(`${process.env.CREATEOS_SANDBOX_URL}/v1/sandboxes/${id}/reboot`, { method: "POST", headers })).statusText;
    }),
    sandbox_crash: define(["name"], [], (a) => a.name.trimm()),
    sandbox_flag: define([], ["paused"], (a, id) => background("get", ...(a.paused ? ["--deep"] : []), id)),
    sandbox_command: define([], [], () => attempt("reboot").then(() => "done")),
    sandbox_refusal: define(["name"], [], (a) => sandbox("template", "show", a.name)),
    sandbox_unconfirmed: define(["sandbox_id"], [], (_, id) => sandbox("rm", id)),
    sandbox_fork: define([], [], (_, id) => sandbox("fork", id, "--paused")),
  says: >-
    ^sandbox_command: `createos sandbox` has no command reboot;
    sandbox_crash: crashed: [^;]*trimm is not a function[^;]*;
    sandbox_flag: `createos sandbox get` has no flag --deep;
    sandbox_route: there is no route POST /v1/sandboxes/\{id\}/reboot;
    sandbox_unconfirmed: the CLI says `use --force` \(
