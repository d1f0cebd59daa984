repos:
  - repo: local
    hooks:
      - id: toolcat-build-check
        name: the example catalog is clean, and its payloads are current
        entry: make -s run "ARGS=--check --fail-on warning"
        language: system
        pass_filenames: false
        always_run: true
      - id: toolcat-test
        name: the example catalog's tools are found by their questions
        entry: make -s questions
        language: system
        pass_filenames: false
        always_run: true
      - id: lint
        name: ruff and mypy
        entry: make -s lint
        language: system
        types: [python]
        pass_filenames: false
