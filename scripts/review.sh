#!/usr/bin/env bash
# The GitHub action's work. Inputs arrive as variables, so that none is ever read as shell code.
set -uo pipefail

status=0
toolcat check --format github --fail-on "$FAIL_ON" -- "$CATALOG" || status=$?

if [ -n "$BASE" ]; then
  if ! git rev-parse --quiet --verify --end-of-options "$BASE^{commit}" >/dev/null; then
    # A default checkout is shallow. If fetching fails too, toolcat says what to do.
    git fetch --quiet --no-tags --depth=1 --end-of-options origin "$BASE" && BASE=$(git rev-parse FETCH_HEAD)
  fi
  options=(--base "$BASE" --format markdown)
  if [ "$ALLOW_BREAKING" = true ]; then
    options+=(--allow-breaking)
  fi
  if ! toolcat diff "${options[@]}" -- "$CATALOG" >>"$GITHUB_STEP_SUMMARY"; then
    echo "::error title=toolcat::The catalog has breaking changes, or could not be compared. See the job summary."
    status=1
  fi
fi
exit "$status"
