"""`python -m acomtr` is the `acomtr` command."""

from acomtr.cli import main

main(prog_name="acomtr")
