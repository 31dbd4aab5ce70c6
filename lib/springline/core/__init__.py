"""Quantities, ranges and errors, shared by every layer."""
