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
      - uses: actions/checkout@v6
      # In a container the checkout belongs to another user.
      - run: git config --global --add safe.directory '*'
      - run: .ci/run
