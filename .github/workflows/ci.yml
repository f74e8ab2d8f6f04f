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
    container: node:20-bookworm
    steps:
      # The migration check installs an earlier release from the history.
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - uses: actions/setup-dotnet@v5
        with:
          dotnet-version: 8.0.x
      # In a container the checkout belongs to another user.
      - run: git config --global --add safe.directory '*'
      - run: .ci/run
