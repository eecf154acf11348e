name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # Linux builds run in a container, so that they need no newer glibc than 2.28, or none.
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu, manylinux: "2_28", oldest: "debian:11" }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, manylinux: "2_28", oldest: "debian:11" }
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl, manylinux: musllinux_1_2, oldest: alpine, suffix: -musl }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup update --no-self-update stable
      - run: cargo test --locked
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: ${{ matrix.manylinux }}
          args: --release --out wheels
      - name: Pack the wheel's program with its manual
        env:
          NAME: robotscope-${{ runner.os }}-${{ runner.arch }}${{ matrix.suffix }}
          IMAGE: ${{ matrix.oldest }}
        run: |
          python -m zipfile --extract wheels/*.whl unpacked
          mkdir "$NAME"
          cp -r unpacked/*.data/scripts/* README.md CHANGELOG.md LICENSE-* docs samples "$NAME"
          chmod +x "$NAME"/robotscope*
          "$NAME/robotscope" man -o "$NAME/man"
          if [ -n "$IMAGE" ]; then
            docker run --rm -v "$PWD/$NAME:/release:ro" "$IMAGE" /release/robotscope scan /release/samples/bom.txt
          fi
          tar -czf "$NAME.tar.gz" "$NAME"
          cp wheels/*.whl .
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: |
            robotscope-*.tar.gz
            robotscope-*.whl

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum robotscope-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes "See CHANGELOG.md." robotscope-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

  # Set the variable once PyPI has this workflow as the project's trusted publisher.
  pypi:
    if: vars.PUBLISH_TO_PYPI == 'true'
    needs: publish
    runs-on: ubuntu-latest
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: mkdir dist && mv robotscope-*.whl dist
      - uses: pypa/gh-action-pypi-publish@release/v1
