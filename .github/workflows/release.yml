# Publishes a tag such as v1.2.3 with the files that internal/action/find.sh downloads.
name: release
on:
  push: {tags: ["v*.*.*"]}
permissions: {contents: read}
concurrency: release
jobs:
  release:
    runs-on: ubuntu-latest
    permissions: {contents: write}
    env:
      VERSION: ${{ github.ref_name }}
    steps:
      - uses: actions/checkout@v5
        with: {fetch-depth: 0, persist-credentials: false}
      - uses: actions/setup-go@v6
        with: {go-version: "1.26", check-latest: true, cache: false}
      - run: make dist
        env: {GOFLAGS: -trimpath}
      - name: Try the archive
        run: |
          tar -xzf "dist/nextminor_${VERSION}_linux_amd64.tar.gz" -C "$RUNNER_TEMP" nextminor
          test "$("$RUNNER_TEMP/nextminor" --version)" = "nextminor $VERSION"
          cp -R fixtures/fleet "$RUNNER_TEMP/fleet"
          cd "$RUNNER_TEMP/fleet" && ../nextminor fleet --offline
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          if [[ $VERSION == *-* ]]; then
            exec gh release create "$VERSION" dist/* --verify-tag --generate-notes --prerelease
          fi
          gh release create "$VERSION" dist/* --verify-tag --generate-notes

          # The major tag follows its newest release, and has that release's checksums for the Action.
          major=${VERSION%%.*}
          [ "$(git tag --list "$major.*" --sort=version:refname | grep -v -e - | tail -n 1)" = "$VERSION" ] || exit 0
          commit=$(git rev-parse HEAD)
          if gh release view "$major" >/dev/null 2>&1; then
            gh release upload "$major" dist/checksums.txt --clobber
            gh api -X PATCH "repos/$GITHUB_REPOSITORY/git/refs/tags/$major" -f sha="$commit" -F force=true
          else
            gh release create "$major" dist/checksums.txt --target "$commit" --latest=false --notes "The Action at its newest $major release."
          fi
