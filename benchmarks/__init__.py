"""Measurements on the corpus: conformance, token accuracy and speed."""
