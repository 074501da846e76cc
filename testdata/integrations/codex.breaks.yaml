# The cos suite is broken in claude-code.breaks.yaml.
- {scenario: driver-copies, file: skills/boxes/scripts/cos, old: 'auto-pause 30m', new: 'auto-pause 1h', says: 'skills/boxes/scripts/cos differs'}
- {scenario: host-loads, file: .agents/plugins/marketplace.json, old: '"remote-box"', new: '"@remote/box"', says: 'invalid plugin name'}
- {scenario: host-loads, file: skills/boxes/SKILL.md, old: 'description:', new: 'summary:', says: 'offers the plugin''s skill'}
- {scenario: session-start-declared, file: .codex-plugin/plugin.json, old: ', "hooks": "./greeting.json"', new: ' ', says: 'declared where Codex looks'}
- {scenario: session-start-format, file: scripts/greet, old: '"Sandboxes', new: '"[box] Sandboxes', says: 'broken JSON'}
- {scenario: skill-commands, file: skills/boxes/SKILL.md, old: 'create --shape', new: 'create --size', says: 'has no flag --size'}
- {scenario: skill-push-file, file: skills/boxes/SKILL.md, old: 'createos sandbox push <id> ./input.txt /work/input.txt', new: 'echo text | createos sandbox exec <id> -- tee /work/input.txt', says: 'leave it empty'}
- {scenario: manifest, file: .claude-plugin/plugin.json, new: '{"name": "@remote/box"}', says: 'which Codex refuses'}

# Edits that break nothing.
- {harmless: true, scenario: skill-commands, file: skills/boxes/SKILL.md, new: "```\r\ncreateos sandbox list\r\n```\r\n"}
