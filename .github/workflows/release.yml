# Builds and checks the packages, and keeps them as the run's artifacts. It publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  packages:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu on offer, as the program needs the glibc that it was built with.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    env:
      MACOSX_DEPLOYMENT_TARGET: "11.0"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: astral-sh/setup-uv@v7
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: grep -xF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - name: Install what the checks need
        run: |
          if [ "$RUNNER_OS" = macOS ]; then
            brew install bash coreutils postgresql@18
          else
            sudo apt-get update && sudo apt-get install --yes postgresql
          fi
      - name: Build
        env:
          CARGO_PROFILE_RELEASE_STRIP: "true"
        run: |
          rustup toolchain install 1.95 --profile minimal
          cargo +1.95 build --locked --release --bin plenum
      - run: tests/packages target/release/plenum
      - run: packaging/build target/release/plenum dist
      - uses: actions/upload-artifact@v4
        with:
          name: packages-${{ matrix.runner }}
          path: dist/*
          if-no-files-found: error

  image:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    env:
      COMPOSE_FILE: packaging/compose.yaml
      POSTGRES_PASSWORD: only-for-this-run
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: docker compose up --build --wait
      - name: Run the demo on it
        run: |
          docker compose exec -T hub sh -c \
            'plenum demo --hub http://127.0.0.1:7420 --think-ms 20 --invite "$(plenum admin invite --uses 5)"'
      - run: docker save plenum-hub | gzip >plenum-image.tar.gz
      - uses: actions/upload-artifact@v4
        with:
          name: image-${{ matrix.runner }}
          path: plenum-image.tar.gz
