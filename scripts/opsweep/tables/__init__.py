"""`opsweep import`: tables in, one integer `.npy` file a column out."""
