"""Procedures on a stored graph: find, contract, restore, check, drop."""
