"""Stands in for the package that davit provides."""
