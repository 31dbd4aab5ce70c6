"""From the files that sites keep to clean records."""
