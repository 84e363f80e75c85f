"""The figure of `opsweep advise`."""
