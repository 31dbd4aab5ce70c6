"""The profile, its targets and the tunnel file."""
