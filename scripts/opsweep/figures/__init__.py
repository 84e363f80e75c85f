"""Figures: which cases go where, and drawing them with matplotlib."""
