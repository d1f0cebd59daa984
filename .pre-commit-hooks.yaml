# Both look at the whole catalog, whichever file changed: a deleted file can break it too.
- id: toolcat-check
  name: toolcat check
  description: Lint the tool catalog for every target.
  entry: toolcat check
  language: python
  pass_filenames: false
  always_run: true

- id: toolcat-build-check
  name: toolcat payloads are current
  description: Fail if the built payloads do not match the catalog.
  entry: toolcat build --check
  language: python
  pass_filenames: false
  always_run: true
