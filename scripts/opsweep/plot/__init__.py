"""`opsweep plot`: one figure for a paper."""
