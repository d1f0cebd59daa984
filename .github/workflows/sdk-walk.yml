# Fails when the newest SDKs know a tool, a field, a model or a shutdown date that toolcat's facts lack.
name: Facts against the newest SDKs

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  walk:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install --upgrade . openai anthropic google-genai botocore mcp
      - run: python -m benchmarks.sdk_walk
