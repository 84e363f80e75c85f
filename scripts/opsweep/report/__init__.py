"""`opsweep report`: results folders in, one offline HTML page out."""
