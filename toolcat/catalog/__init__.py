"""The catalog: its typed model, and loading it from YAML files."""
