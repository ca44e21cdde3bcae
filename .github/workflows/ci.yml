name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.head_ref || github.run_id }}
  cancel-in-progress: true

# Each command installs the packages that it needs.
jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    # The linters and -Werror are kept clean for this release's tools.
    container:
      image: debian:12
      options: --init --privileged
    steps:
      - run: apt-get update -qq && apt-get install -y -qq git ca-certificates procps
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Leave the sanitizers room in the address space
        run: sysctl vm.mmap_rnd_bits=28
      - run: git config --global --add safe.directory "$PWD" && .ci/run

  gate:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      # A pull request is checked out as a merge, whose first parent is the base.
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
          persist-credentials: false
      - run: make regress BASE=HEAD^1

  report:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: make bench
      # A wrong answer fails the step above, and is when the report is wanted most.
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: results/latest/
