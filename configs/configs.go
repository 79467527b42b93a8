// Package configs holds the shipped configs, for "gridpilot init".
package configs

import "embed"

// Files has one NAME.yaml for each. Its first comment line says what it is for.
//
//go:embed *.yaml
var Files embed.FS
