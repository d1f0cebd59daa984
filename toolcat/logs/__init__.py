"""Logs of requests: read as a stream, checked and priced."""
