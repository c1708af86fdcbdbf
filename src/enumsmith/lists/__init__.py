"""Where a text, in any language, names the members of an enum."""
