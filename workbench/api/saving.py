"""`--save`: each witness or proof is written as soon as it is found, to a path that was checked before the work."""

import logging
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from workbench.catalogue.targets import Target, saved_claim
from workbench.check import Result, Tightening
from workbench.claims import Claim
from workbench.errors import InputError
from workbench.files import check_writable, read_table, write_files

_log = logging.getLogger(__name__)


class Saver:
    """Writes the witnesses and proofs of one command. Constructing it checks that every path can be written.

    `path` is a file for one claim, and for several a folder that gets ID.toml for each. `inputs` are files that the
    command reads, which are never removed.
    """

    def __init__(
        self,
        target: Target,
        path: Path,
        *,
        overwrite: bool = False,
        inputs: Iterable[Path] = (),
    ) -> None:
        self._overwrite = overwrite
        stems = _stems(target)
        self._paths = {each: path if target.single else path / f"{stem}.toml" for each, stem in stems.items()}
        self._claims = {self._paths[each.id]: each.item.claim for each in target.entries}
        earlier = [path] if target.single else _named_alike(path, stems.values())
        kept = {os.path.realpath(each) for each in (*inputs, target.path) if each}
        self._earlier = {
            each for each in earlier if _claim_in(each) is not None and os.path.realpath(each) not in kept
        }
        for each in (*self._paths.values(), *sorted(self._earlier)):
            check_writable(each, overwrite=overwrite)

    def save(self, entry_id: str, result: Result | Tightening) -> None:
        path = self._paths[entry_id]
        if evidence := result.witness or result.proof:
            evidence.save(path, overwrite=self._overwrite)
            self._earlier.discard(path)
            _log.info("saved %s", path)
        else:
            _log.info("%s was not written: there is no witness or proof", path)

    def remove_outdated(self) -> None:
        """Remove files that an earlier run saved about other claims, so that they do not pass for this run's."""
        for path in sorted(self._earlier):
            if _claim_in(path) != self._claims.get(path):
                write_files({}, remove=[path])
                _log.info("removed %s, which was about another claim", path)


def _stems(target: Target) -> dict[str, str]:
    """A file name for each id. A manuscript's labels may hold any character, a slash too."""
    stems: dict[str, str] = {}
    for each in target.entries:
        labelled = each.item.typeset and target.path
        stem = f"{target.name}.{re.sub(r'[^A-Za-z0-9]', '_', each.id)[:100]}" if labelled else each.id
        while labelled and stem.lower() in map(str.lower, stems.values()):
            stem += "_"
        stems[each.id] = stem
    return stems


def _named_alike(folder: Path, ids: Iterable[str]) -> list[Path]:
    """The files that another version of the same target could have saved: mine.7.toml beside the id mine.3."""
    parts = (each.rpartition(".") for each in ids)
    forms = {re.escape(prefix + dot) + (r"\d+" if last.isdigit() else r"\w+") for prefix, dot, last in parts}
    with suppress(OSError):
        return [each for each in folder.glob("*.toml") if re.fullmatch("|".join(forms), each.stem)]
    return []


def _claim_in(path: Path) -> Claim | None:
    """The claim of a witness or certificate file. None for any other file."""
    with suppress(InputError):
        if os.path.isfile(path) and "format" in (table := read_table(path)):
            return saved_claim(table)
    return None
