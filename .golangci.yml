version: "2"

run:
  tests: true

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - makezero
    - nilerr
    - nilnesserr
    - nolintlint
    - reassign
    - wastedassign
  settings:
    gocritic:
      disabled-tags: [style]
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      checks: ["SA*", "S1*"]
  exclusions:
    # Unchecked errors from printing, closing and removing.
    presets: [std-error-handling]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
