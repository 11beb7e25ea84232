"""What the constructor of a Reading asks for. import-linter lets only the checker import it."""

CHECKER_TOKEN = object()
