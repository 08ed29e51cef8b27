"""A report as LaTeX tables, to be `\\input` in a document that loads booktabs."""

import unicodedata

from acomtr.reports.document import Document, Grid

LONGEST_UNWRAPPED = 30

_ESCAPES = {
    **{sign: "\\" + sign for sign in "&%$#_{}"},
    **{sign: "{" + sign + "}" for sign in "[]*"},  # after `\\` they would be its argument
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    **{
        unicodedata.lookup(f"GREEK SMALL LETTER {name.replace('mbd', 'md')}"): f"$\\{name}$"
        for name in ("alpha", "beta", "epsilon", "lambda", "rho")
    },
}
_ACCENTED = "àáâãäåæçèéêëìíîïñòóôõöøùúûüýÿœćčěğłńňőřśşšűźżž"
_IN_EVERY_ENGINE = set(_ACCENTED + _ACCENTED.upper() + "ß°±µ€£")


def as_latex(document: Document) -> str:
    tables = [_table(grid, document) for grid in document.grids]
    return "\n\n".join([r"% Needs \usepackage{booktabs}", *tables])


def _table(grid: Grid, document: Document) -> str:
    """A float goes its own way, so each carries all that is needed to read it."""
    caption = f"{document.heading}, {grid.title}; {document.summary}"
    columns = "".join(
        "p{9em}" if max(map(len, cells)) > LONGEST_UNWRAPPED else side[0]
        for side, *cells in zip(grid.alignment, grid.headers, *grid.rows, strict=True)
    )
    lines = [
        r"\begin{table}[!htbp]",
        r"\centering\footnotesize\setlength{\tabcolsep}{3.5pt}",
        rf"\caption{{{_escape(caption)}}}",
        rf"\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        _row(grid.headers),
        r"\midrule",
        *map(_row, grid.rows),
        r"\bottomrule",
        r"\end{tabular}",
        rf"\par\smallskip\raggedright {_escape(' '.join(grid.notes))}",
        r"\end{table}",
    ]
    return "\n".join(lines)


def _row(cells: list[str]) -> str:
    return " & ".join(map(_escape, cells)) + r" \\"


def _escape(text: str) -> str:
    escaped = "".join(map(_character, unicodedata.normalize("NFC", " ".join(text.split()))))
    return escaped.replace("--", "-{}-")  # which would become a dash


def _character(sign: str) -> str:
    if sign in _ESCAPES or " " <= sign <= "~" or sign in _IN_EVERY_ENGINE:
        return _ESCAPES.get(sign, sign)
    # XeLaTeX and LuaLaTeX take any character. pdfLaTeX would stop, so it gets the code point.
    return rf"\ifdefined\Umathchar\char{ord(sign)}\relax\else{{[U+{ord(sign):04X}]}}\fi{{}}"
