#!/bin/sh
# Runs every fuzz target for the time given, such as 2m. The go command takes only one at a time.
set -eu
cd "$(dirname "$0")/.."

go list -f '{{.Dir}}' ./... | while read -r dir; do
	grep -hos '^func Fuzz[A-Za-z]*' "$dir"/*_test.go | while read -r _ target; do
		echo "fuzz: $target in ${dir#"$PWD"/}"
		go test "$dir" -run '^$' -fuzz "^$target\$" -fuzztime "$1" </dev/null
	done
done
