#!/usr/bin/env bash
# Installs toolcat as a user would, from a wheel and from a git URL, and runs it away from the checkout.
set -euo pipefail

repository=$(git rev-parse --show-toplevel)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Any use of the network fails: Python is told to refuse every socket.
mkdir offline
cat >offline/sitecustomize.py <<'PYTHON'
import sys


def refuse(event, _arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise SystemExit("toolcat used the network")


sys.addaudithook(refuse)
PYTHON

try() {
  "${PYTHON:-python3}" -m venv "$1"
  "$1/bin/pip" install --quiet "$2"
  if "$1/bin/pip" list --format freeze | grep -Ei '^(openai|anthropic|google-genai|botocore|mcp|redis|openai-agents|pydantic-ai-slim|langchain)=='; then
    echo "the default install must pull in no provider SDK" >&2
    exit 1
  fi
  mkdir "$1/project"
  for command in init check build tokens; do
    (cd "$1/project" && PYTHONPATH="$scratch/offline" TOOLCAT_CACHE_DIR=cache ../bin/toolcat "$command" >/dev/null)
  done
  test -s "$1/project/payloads/manifest.json"
  echo "installed from a $1, toolcat runs offline"
}

"${PYTHON:-python3}" -m venv builder
builder/bin/pip wheel --quiet --no-deps --wheel-dir dist "$repository"
try wheel dist/toolcat-*.whl
try git-url "git+file://$repository"
