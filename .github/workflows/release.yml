# A tag vVERSION builds, tests and publishes the binaries. A run by hand publishes nothing.
name: release
on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    name: ${{ matrix.target }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # A binary needs the glibc that it was built on, or a later one. This image has 2.28.
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-24.04, container: "almalinux:8", python: python3.12 }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-24.04-arm, container: "almalinux:8", python: python3.12 }
          - { target: x86_64-apple-darwin, runner: macos-15-intel, python: python3 }
          - { target: aarch64-apple-darwin, runner: macos-15, python: python3 }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025, python: python, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 90
    env:
      TARGET: ${{ matrix.target }}
      PYTHON: ${{ matrix.python }}
      PROGRAM: target/${{ matrix.target }}/release/skilltui${{ matrix.suffix }}
      RUSTUP_TOOLCHAIN: "1.95"
      MACOSX_DEPLOYMENT_TARGET: "11.0"
      # Or it would need the Visual C++ runtime to be installed.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - name: Equip the container
        if: matrix.container
        run: |
          dnf install --assumeyes --quiet gcc git-core gzip python3.12 tar
          curl --fail --silent --show-error --proto =https https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >>"$GITHUB_PATH"
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check the tag
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(sh release/version.sh)"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - run: cargo build --locked --release --target "$TARGET"
      - name: Pack
        run: $PYTHON release/pack.py archive "$PROGRAM" "$TARGET" dist
      - run: cargo test --locked --release --target "$TARGET" --no-fail-fast
      - name: Install and run the archive, as users and the Action will
        run: $PYTHON release/check.py dist
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  publish:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - name: Check what arrived, and add the installers
        run: |
          (cd dist && sha256sum --check ./*.sha256)
          python3 release/pack.py installers "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME" dist
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          options=(--verify-tag --title "skilltui ${GITHUB_REF_NAME#v}")
          [[ $GITHUB_REF_NAME != *-* ]] || options+=(--prerelease)
          gh release create "$GITHUB_REF_NAME" dist/* "${options[@]}" \
            --notes "See the [changelog]($GITHUB_SERVER_URL/$GITHUB_REPOSITORY/blob/$GITHUB_REF_NAME/CHANGELOG.md)."
