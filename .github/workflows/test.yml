# This workflow has not been run yet. It is a starting point for whoever hosts the repository.
name: Test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    # The tests need Debian 12, and some of them mount a FUSE file system.
    container:
      image: rust:1.95-bookworm
      options: --device /dev/fuse --cap-add SYS_ADMIN --security-opt apparmor=unconfined
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup component add clippy rustfmt
      - run: .ci/run
      - run: scripts/package && scripts/package --format appimage
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: target/package

  desktop:
    strategy:
      fail-fast: false
      matrix:
        system: [windows, macos]
    runs-on: ${{ matrix.system }}-latest
    defaults:
      run:
        shell: bash
    env:
      # The SDL2 that is built on Windows asks for an older CMake than the runners have.
      CMAKE_POLICY_VERSION_MINIMUM: "3.5"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - if: matrix.system == 'macos'
        run: brew install sdl2 pkg-config
      - run: rustup update stable
      - run: scripts/test --lib
      - run: scripts/package --format ${{ matrix.system }}
      # An artifact keeps no permissions, and an archive does.
      - run: tar -C target -cf package.tar package
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: package.tar
