- { id: subprocess, disabled: true }
- { id: fs-sandbox, disabled: true }
- { id: sandbox, disabled: true }
- { id: bash-sandbox, disabled: true }
- { id: permission, disabled: true }
- insert:
    - { id: remote-files, name: "@example/dsh-remote/files" }
    - { id: remote-programs, name: "@example/dsh-remote/programs" }
    - { id: remote-shell, name: "@deepseek-ai/dsh-bash-local" }
    - id: remote-box
      name: "@example/dsh-remote/box"
      config:
        shape: !!js process.env.CREATEOS_SANDBOX_SHAPE
        rootfs: !!js process.env.CREATEOS_SANDBOX_ROOTFS
        lifetimeMs: 300000
