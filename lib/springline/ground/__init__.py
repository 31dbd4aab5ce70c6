"""Back analysis: what the readings of a section say about its ground."""
