"""Provider facts. They are data, in the YAML files beside this one, and are checked as they load."""
