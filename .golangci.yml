version: "2"
run:
  timeout: 10m
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - gocyclo
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    gocyclo:
      min-complexity: 25
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        host:
          files: ["${base-path}/host/**"]
          deny:
            - pkg: github.com/gridpilot/gridpilot/plugins
              desc: the host knows no game
        plugins:
          files: ["${base-path}/plugins/**", "!$test"]
          deny:
            - pkg: github.com/gridpilot/gridpilot/host
              desc: plugins stand on the public SDK alone
            - pkg: github.com/gridpilot/gridpilot/internal
              desc: plugins stand on the public SDK alone
        sdk:
          files: ["${base-path}/sdk/**"]
          deny:
            - pkg: github.com/gridpilot/gridpilot/host
              desc: the SDK stands below the host
            - pkg: github.com/gridpilot/gridpilot/plugins
              desc: the SDK stands below the plugins
        # The rooms of the host. Each lists all the others that it may import: see docs/architecture.md.
        config:
          files: ["${base-path}/host/internal/config/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/gridpilot/gridpilot/host}]
          allow:
            - github.com/gridpilot/gridpilot/host/internal/config
        vision:
          files: ["${base-path}/host/internal/vision/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/gridpilot/gridpilot/host}]
          allow:
            - github.com/gridpilot/gridpilot/host/internal/vision
        display:
          files: ["${base-path}/host/internal/display/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/gridpilot/gridpilot/host}]
          allow:
            - github.com/gridpilot/gridpilot/host/internal/display
        plugin:
          files: ["${base-path}/host/internal/plugin/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/gridpilot/gridpilot/host}]
          allow:
            - github.com/gridpilot/gridpilot/host/internal/plugin
            - github.com/gridpilot/gridpilot/host/internal/config
            - github.com/gridpilot/gridpilot/host/internal/display
        board:
          files: ["${base-path}/host/internal/board/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/gridpilot/gridpilot/host}]
          allow:
            - github.com/gridpilot/gridpilot/host/internal/board
            - github.com/gridpilot/gridpilot/host/internal/config
            - github.com/gridpilot/gridpilot/host/internal/display
            - github.com/gridpilot/gridpilot/host/internal/vision
        input:
          files: ["${base-path}/host/internal/input/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/gridpilot/gridpilot/host}]
          allow:
            - github.com/gridpilot/gridpilot/host/internal/input
            - github.com/gridpilot/gridpilot/host/internal/config
            - github.com/gridpilot/gridpilot/host/internal/display
            - github.com/gridpilot/gridpilot/host/internal/board
        session:
          files: ["${base-path}/host/internal/session/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/gridpilot/gridpilot/host}]
          allow:
            - github.com/gridpilot/gridpilot/host/internal/session
            - github.com/gridpilot/gridpilot/host/internal/config
            - github.com/gridpilot/gridpilot/host/internal/display
            - github.com/gridpilot/gridpilot/host/internal/vision
            - github.com/gridpilot/gridpilot/host/internal/plugin
            - github.com/gridpilot/gridpilot/host/internal/board
            - github.com/gridpilot/gridpilot/host/internal/input
        record:
          files: ["${base-path}/host/internal/record/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/gridpilot/gridpilot/host}]
          allow:
            - github.com/gridpilot/gridpilot/host/internal/record
            - github.com/gridpilot/gridpilot/host/internal/config
            - github.com/gridpilot/gridpilot/host/internal/vision
            - github.com/gridpilot/gridpilot/host/internal/plugin
            - github.com/gridpilot/gridpilot/host/internal/board
            - github.com/gridpilot/gridpilot/host/internal/session
        monitor:
          files: ["${base-path}/host/internal/monitor/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/gridpilot/gridpilot/host}]
          allow:
            - github.com/gridpilot/gridpilot/host/internal/monitor
            - github.com/gridpilot/gridpilot/host/internal/config
            - github.com/gridpilot/gridpilot/host/internal/display
            - github.com/gridpilot/gridpilot/host/internal/vision
            - github.com/gridpilot/gridpilot/host/internal/plugin
            - github.com/gridpilot/gridpilot/host/internal/board
            - github.com/gridpilot/gridpilot/host/internal/session
        protobuf:
          files: ["${base-path}/host/**", "!${base-path}/host/internal/plugin/remote/**", "!$test"]
          deny:
            - {pkg: github.com/gridpilot/gridpilot/internal/wire$, desc: only plugin/remote speaks gRPC}
            - {pkg: github.com/gridpilot/gridpilot/internal/wire/pb, desc: only plugin/remote speaks gRPC}
            - {pkg: google.golang.org, desc: only plugin/remote speaks gRPC}
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]
