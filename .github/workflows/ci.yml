name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - run: bash .ci/run

  test:
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-latest, python: "3.13" }
          - { os: macos-latest, python: "3.13" }
          - { os: ubuntu-latest, python: "3.15" }
          - { os: ubuntu-latest, python: "3.14t" }
          - { os: ubuntu-latest, python: "3.15t" }
          - { os: ubuntu-latest, python: "3.11", pins: "-c .ci/oldest.txt" }
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install ${{ matrix.pins }} -e ".[all,test]"
        env:
          MAZEFAST_BACKEND: c
      - run: python -m pytest -n auto
