# Loading
- {scenario: manifest, file: package.json, old: ./patch.yml, new: ./moved.yml, says: 'moved\.yml'}
- {scenario: bundle-packages, file: patch.yml, old: dsh-bash-local, new: dsh-bash-remote, says: 'dsh-bash-remote, which neither'}
- {scenario: node-loads, file: box.ts, old: 'config: Config) {', new: 'private config: Config) {', says: 'box\.ts:\d+: .*parameter property'}
- {scenario: host-loads, file: patch.yml, old: '{ id: subprocess, disabled: true }', new: '{ id: subprocess, disabled: false }', says: 'subprocess.* registered'}
- {scenario: missing-key, file: box.ts, old: '!process.env.CREATEOS_SANDBOX_API_KEY', new: 'false', says: 'no API key'}
- {scenario: missing-shape, file: patch.yml, old: 'SANDBOX_SHAPE', new: 'SANDBOX_SHAPE ?? "s-1vcpu-256mb"', says: 'no shape'}

# The sandbox's life
- {scenario: session-start, file: box.ts, old: '{ shape, rootfs });', new: '{ shape });', says: 'rootfs'}
- {scenario: session-end, file: box.ts, old: 'this.id.then(destroy, () => {})', new: '{}', says: 'Unloading destroys'}
- scenario: unload-while-starting
  file: box.ts
  old: 'ctx.effect(() => () => this.id.then(destroy, () => {}));'
  new: 'this.id.then((id) => ctx.effect(() => () => destroy(id))).catch(() => {});'
  says: 'Unloading waits'
- {scenario: start-failure, file: box.ts, old: 'await destroy(id);', new: '', says: 'destroyed at once'}
- {scenario: lifetime, file: box.ts, old: 'destroy, lifetimeMs,', new: 'destroy, lifetimeMs * 1000,', says: 'lifetimeMs'}
- {scenario: lifetime-default, file: patch.yml, old: '300000', new: '3000000', says: 'five minutes'}
- {scenario: workspace, file: box.ts, old: 'process.cwd()', new: '"/root/workspace"', says: 'folder exists'}
- {scenario: key-stays-local, file: programs.ts, old: 'env = {}', new: 'env = process.env', says: 'neither the key'}
- scenario: no-retry-create
  file: box.ts
  old: 'open(config);'
  new: 'open(config).catch(() => open(config));'
  says: 'no second one'
- scenario: no-retry
  file: api.ts
  old: 'if (!reply.ok)'
  new: 'if (reply.status === 503) return send(method, path, body); if (!reply.ok)'
  says: 'not tried again'

# Files
- scenario: one-world
  file: programs.ts
  old: 'await box.getProcesses()'
  new: '(await import("./api.ts")).processClient(await import("./api.ts").then((api) => api.ask("POST", "", { shape: "s-1vcpu-256mb" })).then((other) => other.id))'
  says: 'reads what a process wrote'
- {scenario: file-read, file: files.ts, old: 'text.includes("\0") || ', new: '', says: 'binary file'}
- {scenario: file-read-bounded, file: files.ts, old: 'bytes.length > limit', new: 'bytes.length > limit + 1', says: 'FS_TOO_LARGE'}
- {scenario: file-empty, file: files.ts, old: '"regular"', new: '"regular file"', says: 'FS_NOT_REGULAR_FILE'}
- {scenario: file-create, file: files.ts, old: '`test ! -e "$1" || stat', new: '`stat', says: 'No such file'}
- {scenario: file-list, file: files.ts, old: ' -maxdepth 1', new: '', says: 'own entries'}
- {scenario: file-write-atomic, file: files.ts, old: 'mv "$1"', new: 'cp "$1"', says: 'not overwritten'}
- {scenario: file-write-interrupted, file: files.ts, old: '"PUT", draft', new: '"PUT", target.targetKey', says: 'keeps its old text'}
- {scenario: file-version, file: files.ts, old: 'guard.version !== seen?.version', new: '!seen', says: 'FS_STALE_VERSION'}
- {scenario: file-edit, file: files.ts, old: 'parts.length > 2', new: 'parts.length > 3', says: 'FS_AMBIGUOUS_EDIT'}
- {scenario: file-edit-literal, file: files.ts, old: 'parts.join(edit.newString)', new: 'parts.join("\0").replaceAll("\0", edit.newString)', says: 'written as they are'}

# Processes
- {scenario: process-result, file: programs.ts, old: '{ stdout, stderr })', new: '{ stdout, stderr: stdout })', says: 'stdout holds'}
- {scenario: process-spec, file: programs.ts, old: '...argv], cwd,', new: '...argv],', says: 'folder and variables'}
- {scenario: process-terminate, file: programs.ts, old: 'client.stop(id, spec.graceMs));', new: 'client.signal(id, "SIGKILL"));', says: 'SIGTERM'}
- {scenario: process-abort, file: programs.ts, old: '"abort", terminate', new: '"abort", () => started.then(({ client, id }) => client.signal(id, "SIGHUP"))', says: 'abort signal'}
- {scenario: process-wait, file: api.ts, old: scope=tree, new: scope=leader, says: 'outlives the process'}
- {scenario: process-signal, file: programs.ts, old: 'signalNames[frame.signal ?? ""]', new: 'frame.signal', says: 'name for the signal'}
- {scenario: stdin, file: programs.ts, old: ': input.data', new: ': input.data + "\n"', says: 'arrives whole'}
- scenario: stdin-early
  file: programs.ts
  old: '[...variables, ...argv]'
  new: '["sh", "-c", ''read -r go; exec "$@" </dev/null'', "sh", ...argv]'
  says: 'goes to the program'
- {scenario: stdin-large, file: api.ts, old: '128 * 1024', new: '256 * 1024', says: '413'}
- {scenario: output-bounded, file: programs.ts, old: 'offset < first', new: 'false', says: 'marked lossy'}
- {scenario: output-replay, file: api.ts, old: 'after=${after}', new: 'after=0', says: 'only the second'}
- {scenario: output-aged-out, file: programs.ts, old: 'throw new Error(frame.error)', new: 'break', says: 'output expired'}

# Terminals
- scenario: terminal-open
  file: programs.ts
  old: 'return { client, id };'
  new: 'if (!id.startsWith("proc_")) throw new Error(`bad id ${id}`); return { client, id };'
  says: 'bad id pty_'
- {scenario: terminal-signal, file: programs.ts, old: 'client.signal(id, signal)', new: 'client.signal(id, "SIGTERM")', says: 'SIGINT ends'}
- {scenario: terminal-close, file: programs.ts, old: 'terminate: () => client.stop(id, spec.graceMs)', new: 'terminate: () => client.signal(id, "SIGHUP")', says: 'background job is gone'}
- {scenario: terminal-resize, file: api.ts, old: '{ rows, cols }', new: '{ rows: cols, cols: rows }', says: 'new rows and columns'}
