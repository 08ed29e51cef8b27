"""A report as LaTeX tables, to be `\\input` in a document that loads booktabs."""

import unicodedata

from acomtr.reports.document import Document, Grid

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
    tables = [_table(grid, f"{document.heading}, {grid.title}") for grid in document.grids]
    notes = [f"{document.heading}: {document.summary}.", *document.notes]
    paragraphs = [rf"\noindent{{\small {_escape(note)}\par}}" for note in notes]
    return "\n\n".join([r"% Needs \usepackage{booktabs}", *tables, *paragraphs])


def _table(grid: Grid, caption: str) -> str:
    columns = "".join(side[0] for side in grid.alignment)
    lines = [
        r"\begin{table}[!htbp]",
        r"\centering\footnotesize\setlength{\tabcolsep}{4pt}",
        rf"\caption{{{_escape(caption)}}}",
        rf"\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        _row(grid.headers),
        r"\midrule",
        *map(_row, grid.rows),
        r"\bottomrule",
        r"\end{tabular}",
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
