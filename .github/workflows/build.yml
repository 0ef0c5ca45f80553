# Tests every push on Linux, macOS and Windows. A tag `v*` also gets binaries, wheels and the static page, as a draft release.
name: build

on:
  push:
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"
  CARGO_INCREMENTAL: "0"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy
      - run: cargo clippy --locked --workspace --all-targets -- -D warnings
      - run: cargo test --locked --workspace
      # The command's own tests need a Unix.
      - name: A contestant's day
        run: |
          cargo build --locked
          gridwright=$PWD/target/debug/gridwright
          test "$("$gridwright" ghosts solve examples/corridor.maze)" = 5
          "$gridwright" ghosts stress --runs 6 -- "$gridwright" ghosts solve
          cp examples/village.game village.in
          "$gridwright" town improve '*.in'
          test "$("$gridwright" town check village.in --plan village.out)" = 3020

  binaries:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: test
    strategy:
      matrix:
        include:
          - { system: ubuntu-latest, target: x86_64-unknown-linux-musl }
          - { system: macos-latest, target: aarch64-apple-darwin }
          # With the C runtime inside, it needs nothing installed.
          - { system: windows-latest, target: x86_64-pc-windows-msvc, ending: .exe, flags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.system }}
    env:
      TARGET: ${{ matrix.target }}
      ENDING: ${{ matrix.ending }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - run: cargo build --locked --release --target "$TARGET"
      - name: Pack
        run: |
          name=gridwright-$GITHUB_REF_NAME-$TARGET
          mkdir dist "$name"
          cp -R "target/$TARGET/release/gridwright$ENDING" README*.md LICENSE-* docs examples "$name"
          test "$("$name/gridwright" ghosts solve examples/corridor.maze)" = 5
          if [ -n "$ENDING" ]; then 7z a "dist/$name.zip" "$name"; else tar -czf "dist/$name.tar.gz" "$name"; fi
      - uses: actions/upload-artifact@v6
        with:
          name: dist-binary-${{ matrix.target }}
          path: dist

  wheels:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: test
    strategy:
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: ${{ env.RUSTUP_TOOLCHAIN }}
          manylinux: auto
          args: --locked --release --out dist
      - name: Try the wheel
        run: |
          python -m pip install dist/*.whl
          test "$(python -m gridwright ghosts solve examples/corridor.maze)" = 5
      - uses: actions/upload-artifact@v6
        with:
          name: dist-wheel-${{ matrix.system }}
          path: dist

  page:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: test
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-unknown-unknown
      - run: mkdir dist && cargo xtask page -o "dist/gridwright-$GITHUB_REF_NAME.html"
      - uses: actions/upload-artifact@v6
        with:
          name: dist-page
          path: dist

  release:
    needs: [binaries, wheels, page]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: dist-*
          merge-multiple: true
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
