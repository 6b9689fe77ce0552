#!/usr/bin/env bash
# Writes what a release holds: an archive for each program and platform, and checksums.txt.
# internal/action/find.sh relies on these names.
set -euo pipefail
cd "$(dirname "$0")/../.."

version=${VERSION:-$(git describe --tags --match 'v*.*.*' --dirty 2>/dev/null || echo v0.0.0-dev)}
platforms=${PLATFORMS:-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64}
commands=${COMMANDS:-$(ls cmd)}

fail() {
	echo "dist: $1" >&2
	exit 2
}
[[ $version =~ ^v[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?$ ]] || fail "VERSION is '$version'; write it as v1.2.3 or v1.2.3-rc.1"
for platform in $platforms; do
	[[ $platform =~ ^(linux|darwin|windows)/(amd64|arm64)$ ]] || fail "PLATFORMS has '$platform'; write linux, darwin or windows, then /amd64 or /arm64"
done

mkdir -p "${DIST:=dist}"
out=$(cd "$DIST" && pwd)
rm -f "$out"/nextminor*_v*.tar.gz "$out"/nextminor*_v*.zip "$out/checksums.txt"
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
cp LICENSE README.md "$stage"

archives=()
for platform in $platforms; do
	os=${platform%/*} arch=${platform#*/}
	for command in $commands; do
		program=nextminor-$command
		if [ "$command" = lint ]; then
			program=nextminor
		elif [ "$os" = windows ]; then
			continue
		fi
		binary=$program archive=${program}_${version}_${os}_$arch.tar.gz pack=(tar -czf)
		if [ "$os" = windows ]; then
			binary=$program.exe archive=${archive%.tar.gz}.zip pack=(zip -q)
		fi
		CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -o "$stage/$binary" \
			-ldflags "-s -w -X github.com/nextminor/nextminor/internal/cli.release=$version" "./cmd/$command"
		(cd "$stage" && COPYFILE_DISABLE=1 "${pack[@]}" "$out/$archive" "$binary" LICENSE README.md && rm "$binary")
		archives+=("$archive")
		echo "$DIST/$archive"
	done
done
[ ${#archives[@]} -gt 0 ] || fail "only the CLI is built for Windows, and COMMANDS leaves it out"

cd "$out"
if command -v sha256sum >/dev/null; then sha256sum "${archives[@]}"; else shasum -a 256 "${archives[@]}"; fi >checksums.txt
