#!/bin/sh
# Builds the release archives and their checksums into dist/.
# VERSION names the release, and TARGETS lists GOOS/GOARCH pairs.
set -eu
cd "$(dirname "$0")/.."

version=${VERSION:-$(git describe --tags --always --dirty 2>/dev/null || echo dev)}
targets=${TARGETS:-linux/amd64 linux/arm64 windows/amd64}
case $version in
*[!A-Za-z0-9.+_-]*)
	echo "error: VERSION may hold only letters, digits and .+_- but is '$version'" >&2
	exit 2
	;;
esac

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
trap 'exit 1' INT TERM
mkdir "$stage/out"

for target in $targets; do
	os=${target%/*} arch=${target#*/}
	name=gridpilot-$version-$os-$arch
	echo "Building $name"
	CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -trimpath -ldflags "-s -w -X main.version=$version" -o "$stage/$name/" ./...
	mkdir "$stage/$name/configs"
	find configs -maxdepth 1 -type f ! -name '*.go' -exec cp {} "$stage/$name/configs/" \;
	cp -R docs "$stage/$name/"
	find . -maxdepth 1 \( -name '*.md' -o -name 'LICENSE*' \) -exec cp {} "$stage/$name/" \;
	if [ "$os" = windows ]; then
		# Git writes the zip file, so that nothing needs installing.
		git init -q --bare "$stage/git"
		(
			cd "$stage/$name"
			export GIT_DIR="$stage/git" GIT_WORK_TREE=. GIT_INDEX_FILE="$stage/$name.index"
			git -c core.autocrlf=false -c core.compression=0 add -f .
			git archive --format=zip --prefix="$name/" -o "$stage/out/$name.zip" "$(git write-tree)"
		)
	else
		tar -C "$stage" --owner=0 --group=0 --numeric-owner -czf "$stage/out/$name.tar.gz" "$name"
	fi
done

(cd "$stage/out" && sha256sum gridpilot-* >SHA256SUMS)
mkdir -p dist
rm -f dist/gridpilot-*.tar.gz dist/gridpilot-*.zip
mv "$stage"/out/* dist/
cat dist/SHA256SUMS
