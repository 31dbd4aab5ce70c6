"""Grout takes: records, summaries and the forecast."""
