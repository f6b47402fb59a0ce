"""The `fourcell` command: one small module a subcommand."""
