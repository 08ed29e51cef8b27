"""From a path to its bytes, and from bytes to text."""

import gzip
import zlib
from pathlib import Path

from acomtr.errors import InputError
from acomtr.tables import limits

ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def format_of(path: Path) -> str:
    """The suffix that tells the format: `.csv` for `TABLE.CSV.GZ`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_bytes(path: Path) -> bytes:
    try:
        limits.check_bytes(path.stat().st_size)
        if path.suffix.lower() == ".gz":
            return _unpack(path)
        with path.open("rb") as file:  # a pipe has no size until it is read
            content = file.read() if path.is_file() else file.read(limits.MOST_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError("it is not a complete gzip file. Pack it again.") from None
    except OSError as error:
        raise InputError(f"{error.strerror}. Check the path.") from None
    limits.check_bytes(len(content))
    return content


def _unpack(path: Path) -> bytes:
    with gzip.open(path) as file:
        limits.check_bytes(file.seek(limits.MOST_BYTES + 1))  # measures it without holding it
        file.seek(0)
        return file.read()


def decode(content: bytes) -> str:
    import charset_normalizer

    match = charset_normalizer.from_bytes(content, threshold=1, cp_isolation=ENCODINGS).best()
    if match is None or "\0" in str(match):
        raise InputError(
            "it holds binary data or NUL characters, not plain text. "
            "Save it as CSV in UTF-8, or give it the suffix of its format."
        )
    return str(match)
