"""The files that `init` and `--hook` write."""
