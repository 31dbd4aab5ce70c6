"""The ladder of tunnel models: closed form, plane strain, staged 3D, and the surrogate."""
