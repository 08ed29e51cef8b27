"""Users' names as parts of file names."""

import re


def slug(name: str) -> str:
    """A short form of `name` that is safe in a file name on any system."""
    return re.sub(r"\W+", "-", name)[:40].strip("-") or "unnamed"
