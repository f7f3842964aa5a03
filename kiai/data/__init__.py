"""An instructor's own tables, networks and grids, read into the engine's records.

`examples.read_examples`, `networks.read_network`, `grids.read_grid` and `queries.read_query` are the ways in.
"""
