"""Series, the face position and triggers."""
