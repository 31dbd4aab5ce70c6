"""The ladder of tunnel models: closed form, plane strain, and the surrogate."""
