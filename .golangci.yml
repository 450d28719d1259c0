version: "2"
run:
  timeout: 15m
linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    nolintlint:
      require-explanation: true
      require-specific: true
    # Imports run one way; docs/architecture.md draws them.
    depguard:
      rules:
        leaves:
          files: ["${base-path}/bench/*.go", "${base-path}/datatype/*.go", "${base-path}/native/*.go", "!$test"]
          list-mode: lax
          allow: [github.com/hpcbench/hpcbench/internal/cast, github.com/hpcbench/hpcbench/internal/cpu/parallel]
          deny:
            - pkg: github.com/hpcbench/hpcbench
              desc: bench, datatype and native are leaves
        catalogue:
          files: ["${base-path}/faults/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd, github.com/hpcbench/hpcbench/bench]
        product:
          files: ["$all", "!${base-path}/tools/**", "!${base-path}/internal/testkit/**", "!$test"]
          deny:
            - pkg: github.com/hpcbench/hpcbench/tools
              desc: tools are never in the binary
            - pkg: github.com/hpcbench/hpcbench/internal/testkit
              desc: only tests import a test kit
        oracles:
          files: ["${base-path}/reference/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd, github.com/hpcbench/hpcbench/datatype]
        libraries:
          files: ["${base-path}/algos/**", "${base-path}/blas/**", "${base-path}/fft/**", "${base-path}/gpu/**", "${base-path}/laws/**", "${base-path}/mpi/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/hpcbench/hpcbench/internal/cast
            - github.com/hpcbench/hpcbench/internal/cpu/isa
            - github.com/hpcbench/hpcbench/internal/cpu/parallel
            - github.com/hpcbench/hpcbench/internal/kernel
            - github.com/hpcbench/hpcbench/internal/native
          deny:
            - pkg: github.com/hpcbench/hpcbench/bench
              desc: a library knows nothing of the harness
            - pkg: github.com/hpcbench/hpcbench/internal
              desc: a library knows nothing of the harness
            - pkg: github.com/hpcbench/hpcbench/suites
              desc: a library knows nothing of the harness
            - pkg: github.com/hpcbench/hpcbench/cli
              desc: a library knows nothing of the harness
            - pkg: github.com/hpcbench/hpcbench/reference
              desc: an oracle shares no arithmetic with what it judges
        suites:
          files: ["${base-path}/suites/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/hpcbench/hpcbench/internal/cast
            - github.com/hpcbench/hpcbench/internal/cpu/isa
            - github.com/hpcbench/hpcbench/internal/harness/launcher
            - github.com/hpcbench/hpcbench/internal/native
            - github.com/hpcbench/hpcbench/internal/stats
          deny:
            - pkg: github.com/hpcbench/hpcbench/internal
              desc: the harness and the suites meet only in bench
        harness:
          files: ["${base-path}/internal/**", "!$test"]
          deny:
            - pkg: github.com/hpcbench/hpcbench/suites
              desc: the harness knows no suite by name
            - pkg: github.com/hpcbench/hpcbench/cli
              desc: only main imports cli
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
