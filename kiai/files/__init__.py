"""Bytes to text, rows, zips, TOML and records, whatever they are about."""
