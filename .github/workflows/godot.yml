name: Godot add-on

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: cargo xtask godot
      - uses: actions/upload-artifact@v4
        with:
          name: addon-${{ matrix.os }}
          path: |
            target/godot
            !target/godot/demo

  # Each platform's library has a folder of its own, so the three add up to one add-on.
  merge:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: addon-*
          merge-multiple: true
          path: all
      - uses: actions/upload-artifact@v4
        with:
          name: navcore-godot
          path: all
