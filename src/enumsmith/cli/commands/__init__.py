"""One module a command. Its `run` takes the parsed arguments, and gives the exit status."""
