"""Derivations and slips that several exercises share, also with `kiai solve`."""
