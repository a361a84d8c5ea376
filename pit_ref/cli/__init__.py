"""The `pit` command: one module for each subcommand."""
