"""The token that the constructor of a Reading demands. import-linter lets only the checker import it."""

CHECKER_TOKEN = object()
