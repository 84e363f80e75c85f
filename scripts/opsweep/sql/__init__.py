"""Reads a .sql file for the opsweep binary."""
