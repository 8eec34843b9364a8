name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        part: [tests, sanitizers, windows, drivers]
    runs-on: ubuntu-latest
    # The formatter's and the drivers' versions are Debian 12's.
    container:
      image: debian:12
      options: --privileged # Debian 13 runs in a chroot, with mounts of its own
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD" && .ci/run ${{ matrix.part }}
      - uses: actions/upload-artifact@v4
        if: matrix.part == 'windows'
        with:
          name: knead-windows
          path: build-windows/knead-*.zip
