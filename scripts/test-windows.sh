#!/bin/sh
# Builds gridpilot for Windows and tests it under Wine. Arguments go to "go test".
# The Wine prefix and the binaries are kept in .tools/wine.
set -eu
cd "$(dirname "$0")/.."

scripts/need-packages.sh wine wine64 gcc-mingw-w64-x86-64-win32 xvfb openbox xdotool x11-xserver-utils \
	kdiamond dbus at-spi2-core

tools=$PWD/.tools/wine
export WINEPREFIX="$tools/prefix" WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml="
if [ ! -e "$tools/ready" ]; then
	echo "Making a Wine prefix in $WINEPREFIX"
	mkdir -p "$WINEPREFIX"
	DISPLAY='' wine wineboot --init
	library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
	[ -e "$library" ] || x86_64-w64-mingw32-gcc -shared -o "$library" e2e/windows/testdata/bcryptprimitives.c -ladvapi32
	wineserver --wait
	touch "$tools/ready"
fi

echo "Building for Windows"
CGO_ENABLED=0 GOOS=windows GOARCH=amd64 go build -o "$tools/bin/" ./... ./e2e/windows/testdata/relay
CGO_ENABLED=0 GOOS=windows GOARCH=amd64 go test -c -o "$tools/bin/" ./sdk/desktop ./sdk/desktop/internal/win32

TEST_GRIDPILOT_WINE=$tools TEST_GRIDPILOT_DESKTOP=1 go test -count=1 -timeout 30m ./e2e/windows "$@"
