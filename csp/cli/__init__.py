"""The command line, which is the only part of the package that prints.

`main` holds the Click group, and each command has a module of its own name. The commands share
`flags` (their options), `command` (running one file's job) and `console` (printing).
"""
