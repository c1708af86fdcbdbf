"""The files of a project: paths, banners, freshness, writing, git and depfiles."""
