#!/bin/sh
# Installs the Debian packages named on the command line, if any is missing.
# Without the rights to do so, it prints the command and fails.
set -eu

if ! command -v dpkg-query >/dev/null; then
	echo "This is not Debian or a relative, so nothing is installed. Needed here: $*" >&2
	exit 0
fi

missing=
for package in "$@"; do
	if [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" != installed ]; then
		missing="$missing $package"
	fi
done
[ -n "$missing" ] || exit 0

if [ "$(id -u)" -eq 0 ]; then
	as_root='env'
elif sudo -n true 2>/dev/null; then
	as_root='sudo -n env'
else
	echo "error: these system packages are missing:$missing" >&2
	echo "hint: sudo apt-get update && sudo apt-get install --no-install-recommends$missing" >&2
	exit 1
fi

echo "Installing system packages:$missing"
$as_root apt-get update -qq
# shellcheck disable=SC2086 # one word for each package
$as_root DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $missing >/dev/null
