"""Published rock mechanics formulas. Each takes numbers or arrays."""
