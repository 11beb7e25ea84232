"""Findings to files."""

import hashlib
import re
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, get_args

from workbench.api.findings import Findings
from workbench.errors import InputError
from workbench.files import check_writable, write_file, write_files
from workbench.reporting.checksums import is_about, is_stamped, is_unedited, with_checksum
from workbench.reporting.composing import compose
from workbench.reporting.document import Document
from workbench.reporting.fragments import fragment_source
from workbench.reporting.tex import ENGINE, run_tex, tex_source
from workbench.reporting.typst import run_typst

Engine = Literal["auto", "tex", "typst"]


@dataclass(frozen=True)
class Destination:
    """NAME.tex, NAME.pdf and NAME-figures/ in `out`, or with `fragment` a piece NAME-fragment.tex to input.

    An earlier report on the same subject is replaced if nobody has edited it. One on another subject always stays, and
    the name becomes NAME-2, NAME-3 and so on. Any other file in the way is an error, unless `overwrite`.
    """

    out: Path
    name: str
    subject: str
    engine: Engine = "auto"
    fragment: bool = False
    overwrite: bool = False

    def check(self) -> None:
        """Raise before the work what `write` would raise after it."""
        if self.engine not in get_args(Engine):
            raise InputError(f"unknown engine {self.engine!r}; use {', '.join(get_args(Engine))}")
        files = self._files()
        folder = _figure_folder(files[0])
        check_writable(folder / "figure-1.pdf", overwrite=True)
        self._refuse_others([*files, *filter(is_stamped, folder.glob("figure-*.pdf"))])

    def write(self, findings: Findings) -> list[Path]:
        """Returns the .tex and the PDF. Until all is typeset, an earlier report stays as it is."""
        self.check()
        tex, *pdf = files = self._files()
        if self.fragment:
            self._put_in_place({tex: fragment_source(findings).encode()}, files)
            return files
        document, folder = compose(findings), _figure_folder(tex)
        source = tex_source(document, folder.name).encode()
        contents = {folder / picture.file: picture.pdf for picture in document.pictures} | {tex: source}
        try:
            contents |= {path: _typeset(document, source, folder.name, self.engine) for path in pdf}
        except InputError as error:
            self._put_in_place(contents, files)
            advice = "" if self.engine == "typst" else "; --engine typst needs no TeX"
            raise InputError(f"{error}; the LaTeX source is kept in {tex}{advice}") from None
        self._put_in_place(contents, files)
        return files

    def _put_in_place(self, contents: Mapping[Path, bytes], files: list[Path]) -> None:
        self._refuse_others(contents)
        # What is left of an earlier report must not pass for a part of this one.
        earlier = {*files, *_figure_folder(files[0]).glob("figure-*.pdf")} - contents.keys()
        stamped = {path: with_checksum(content, self.subject) for path, content in contents.items()}
        write_files(stamped, overwrite=True, remove=list(filter(is_unedited, earlier)))

    def _files(self) -> list[Path]:
        names = chain([self.name], (f"{self.name}-{number}" for number in count(2)))
        endings = ["-fragment.tex"] if self.fragment else [".tex", ".pdf"]
        choices = ([self.out / f"{name}{ending}" for ending in endings] for name in names)
        return next(files for files in choices if not any(map(self._about_another, files)))

    def _about_another(self, path: Path) -> bool:
        about = is_about(path, self.subject)
        # Version 0.1.0 recorded no subject, and gave every typed claim the one name.
        return (self.name == "claim" and is_stamped(path)) if about is None else not about

    def _refuse_others(self, paths: Iterable[Path]) -> None:
        for path in paths:
            check_writable(path, overwrite=self.overwrite or is_unedited(path))


def _figure_folder(tex: Path) -> Path:
    """It has a name that TeX reads as it stands, and that no other report shares."""
    safe = re.sub(r"[^A-Za-z0-9_-]", "", tex.stem)
    if safe != tex.stem:
        safe += hashlib.sha256(tex.stem.encode(errors="replace")).hexdigest()[:8]
    return tex.with_name(f"{safe}-figures")


def _typeset(document: Document, source: bytes, folder: str, engine: Engine) -> bytes:
    with TemporaryDirectory() as scratch:
        root = Path(scratch)
        for picture in document.pictures:
            write_file(root / folder / picture.file, picture.pdf)
        if engine == "typst" or (engine == "auto" and not shutil.which(ENGINE)):
            return run_typst(document, root, folder)
        write_file(root / "report.tex", source)
        return run_tex(root / "report.tex")
