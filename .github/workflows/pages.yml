name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: rustup update --no-self-update stable
      - run: rustup target add wasm32-unknown-unknown
      - name: Install the wasm-bindgen that Cargo.lock names
        run: |
          bindgen=$(cargo pkgid wasm-bindgen)
          cargo install --locked --bin wasm-bindgen "wasm-bindgen-cli@${bindgen##*@}"
      - run: .ci/build-site target/pages
      - uses: actions/upload-pages-artifact@v5
        with:
          path: target/pages

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
