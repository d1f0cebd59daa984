#!/usr/bin/env bash
# Installs toolcat for the GitHub action, in an environment of its own.
set -euo pipefail

# On Windows, `python3` is often missing, or only a pointer to the Microsoft Store.
for python in python3 python; do
  if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
    "$python" -m venv "$RUNNER_TEMP/toolcat"
    programs=$RUNNER_TEMP/toolcat/bin
    [ -d "$programs" ] || programs=$RUNNER_TEMP/toolcat/Scripts
    exec "$programs/python" -m pip install --quiet "$GITHUB_ACTION_PATH"
  fi
done
echo "::error title=toolcat::toolcat needs Python 3.11 or later. Run actions/setup-python before this action."
exit 1
