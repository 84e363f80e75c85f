"""`opsweep export`: results in the formats of other tools."""
