"""Streamlit widgets and caches."""
