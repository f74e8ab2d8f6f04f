#!/usr/bin/env bash
# Formats, analyzes and tests the C# receiver. It needs deno, and the .NET 8 SDK or micromamba to install it.
# Usage: check.sh [number of random cases] [first seed]
set -euo pipefail
cd "$(dirname "$0")"

export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1

# Version 8 comes with the reference assemblies of .NET Standard 2.1, so it builds without NuGet.
if [[ "$(dotnet --version 2>/dev/null)" != 8.* ]]; then
  prefix="${XDG_CACHE_HOME:-$HOME/.cache}/tickpack/dotnet-8"
  export DOTNET_ROOT="$prefix/lib/dotnet"
  export PATH="$DOTNET_ROOT:$PATH"
  if [[ ! -x "$DOTNET_ROOT/dotnet" ]]; then
    if ! command -v micromamba >/dev/null; then
      echo "Install the .NET 8 SDK, or micromamba so that this script can." >&2
      exit 1
    fi
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge dotnet-sdk=8
  fi
fi

dotnet format whitespace --folder --verify-no-changes --include Runtime/ Tests~/

# The build runs the analyzers, and fails on a warning.
dotnet build Tests~ --verbosity quiet --disable-build-servers

deno run -A ../../conformance/make.ts "${1:-40}" "${2:-1000}" >Build~/random.json
dotnet Build~/bin/Tickpack.Tests/debug/Tickpack.Tests.dll ../../conformance/vectors/*.json Build~/random.json
