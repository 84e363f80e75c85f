"""`opsweep compare`: two runs, or two variants, side by side."""
