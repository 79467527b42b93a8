#!/bin/sh
# Runs every linter. "make lint" builds the Go ones first, and puts them on PATH.
set -eu
cd "$(dirname "$0")/.."

step() {
	echo "lint: $*"
	"$@"
}

step golangci-lint run --build-tags tuner ./...
for os in linux windows darwin; do
	step env GOOS=$os CGO_ENABLED=0 go vet ./...
done
step go mod tidy -diff

generated=$(mktemp -d)
trap 'rm -rf "$generated"' EXIT
mkdir -p "$generated/sdk/proto"
(cd sdk/proto && step buf lint && step buf generate -o "$generated/sdk/proto")
step diff -r internal/wire/pb "$generated/internal/wire/pb"

scripts/need-packages.sh shellcheck
step shellcheck .ci/run scripts/*.sh

command -v npm >/dev/null || scripts/need-packages.sh npm
step npm ci --prefix .ci --no-audit --no-fund --loglevel=error
step .ci/node_modules/.bin/eslint --config .ci/eslint.config.mjs host plugins
step .ci/node_modules/.bin/tsc --project .ci/tsconfig.json
