"""The invented sample that ships with the package."""
