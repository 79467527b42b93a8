#!/bin/sh
# Runs every fuzz target for the time given, such as 2m. The go command takes only one at a time.
set -eu
cd "$(dirname "$0")/.."

# By default, shrinking one new input may take a minute, in which nothing is fuzzed.
go list -f '{{.Dir}}' ./... | while read -r dir; do
	grep -hos '^func Fuzz[A-Za-z]*' "$dir"/*_test.go | while read -r _ target; do
		echo "fuzz: $target in ${dir#"$PWD"/}"
		go test "$dir" -run '^$' -fuzz "^$target\$" -fuzztime "$1" -fuzzminimizetime 20x </dev/null
	done
done
