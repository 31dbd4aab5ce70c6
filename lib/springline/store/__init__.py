"""A site on disk. All SQL lives here."""
