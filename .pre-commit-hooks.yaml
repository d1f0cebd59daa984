# pre-commit tells a hook nothing of deleted files. So each always starts, and passes at once if no catalog is touched.
# The empty `types` lets links and submodules through.
- id: toolcat-check
  name: toolcat check
  description: Lint each tool catalog that the commit touches, for every target.
  entry: toolcat hook check
  args: [catalog]
  language: python
  types: []
  always_run: true
  require_serial: true

- id: toolcat-test
  name: toolcat test
  description: Fail if a search by one of its questions does not find a tool.
  entry: toolcat hook test
  args: [catalog]
  language: python
  types: []
  always_run: true
  require_serial: true

- id: toolcat-build-check
  name: toolcat payloads are current
  description: Fail if the built payloads do not match a catalog that the commit touches.
  entry: toolcat hook build
  args: [catalog]
  language: python
  types: []
  always_run: true
  require_serial: true
