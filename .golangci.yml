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
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]
