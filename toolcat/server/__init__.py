"""The language server: findings, fixes and navigation in an editor."""
