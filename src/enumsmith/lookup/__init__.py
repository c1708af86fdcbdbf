"""How a value or a text is found: the choice of a form, perfect hashes and string pools."""
