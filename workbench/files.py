"""Reading users' files, and writing files whole or not at all."""

import json
import os
import re
import tomllib
import unicodedata
import uuid
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import tomli_w

from workbench.errors import InputError, LimitError
from workbench.limits import FILE_BYTES, REMEMBERED_NUMBERS

Table = Mapping[str, Any]

# After an equals sign: only brackets, commas and numbers, bare or in quotes. JSON reads those as TOML does.
_NUMBER_LISTS = re.compile(r'(?<==) *+(?=\[)(?:[-+.,\deE\s\[\]]++|"[-+.\deE/]*+")++', re.ASCII)
_LAST_COMMA = re.compile(r'(?<=[\d"\]]),(?=\s*+\])')
_LONG_LIST = 10_000


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > FILE_BYTES:
            raise LimitError(f"{path}: the file is larger than the limit of {FILE_BYTES >> 20} MiB")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: byte {error.start} is not UTF-8; save the file as UTF-8") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def read_table(path: Path) -> Table:
    """Read TOML, or JSON from a .json file. Decimals stay exact."""
    text, language = read_text(path), _language(path)
    decimal = lru_cache(REMEMBERED_NUMBERS)(Decimal)
    try:
        if language == "TOML":
            return _read_toml(text, decimal)
        table = json.loads(text, parse_float=decimal, parse_constant=Decimal, object_pairs_hook=_unique)
    except RecursionError:
        raise LimitError(f"{path}: brackets are nested too deeply") from None
    except (ValueError, ArithmeticError) as error:
        hint = '; a fraction or formula needs quotes, as in "1/3"' if "Unclosed" in str(error) else ""
        hint = _character_hint(error, text) + hint
        raise InputError(f"{path}: not valid {language}: {error}{hint}") from None
    if not isinstance(table, dict):
        raise InputError(f"{path}: expected one JSON object")
    return table


def _character_hint(error: Exception, text: str) -> str:
    """Name the character that a parser's error points at, unless it is ASCII: a no-break space looks like a space."""
    if not (place := re.search(r"line (\d+),? column (\d+)", str(error))):
        return ""
    line, column = (int(each) - 1 for each in place.groups())
    found = "".join(text.split("\n")[line : line + 1])[column : column + 1]
    return "" if found.isascii() else f"; the character there is {unicodedata.name(found, ascii(found))}"


def _read_toml(text: str, decimal: Callable[[str], Decimal]) -> Table:
    """tomllib is twenty times slower than json. So json reads long lists of numbers, and a mark stands for each."""
    lists: dict[str, tuple[Any, ...]] = {}

    def marked(match: re.Match[str]) -> str:
        listed, bracket, rest = match[0].rpartition("]")
        if len(listed) < _LONG_LIST:
            return match[0]
        mark = f"0.{uuid.uuid4().int}"
        lists[mark] = tuple(json.loads(_LAST_COMMA.sub("", listed + bracket), parse_float=decimal))
        return mark + rest

    with suppress(ValueError):
        table = tomllib.loads(
            _NUMBER_LISTS.sub(marked, text), parse_float=lambda x: lists.pop(x, None) or decimal(x)
        )
        if not lists:
            return _with_lists(table)  # type: ignore[no-any-return]
    # A list lay in a string or a comment, or the file has a fault, whose place tomllib names.
    return tomllib.loads(text, parse_float=decimal)


def _with_lists(part: Any) -> Any:
    """tomllib takes no list from `parse_float`, so each came as a tuple."""
    if isinstance(part, dict):
        return {key: _with_lists(each) for key, each in part.items()}
    if isinstance(part, list):
        return list(map(_with_lists, part))
    return list(part) if isinstance(part, tuple) else part


def _language(path: Path) -> str:
    return "JSON" if path.suffix.lower() == ".json" else "TOML"


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(table := dict(pairs)) < len(pairs):
        raise ValueError("a key appears twice in one object")
    return table


def check_writable(path: Path, *, overwrite: bool = False) -> None:
    """Raise now what writing this file would raise later, so that no work is done in vain. It leaves nothing behind."""
    _refuse_existing(path, overwrite)
    folder = next(each for each in path.absolute().parents if os.path.lexists(each))
    with _writing(path), TemporaryDirectory(prefix=".", dir=folder) as scratch:
        trial = Path(scratch, *(part for part in path.absolute().relative_to(folder).parts if part != ".."))
        trial.parent.mkdir(parents=True, exist_ok=True)
        trial.touch()


def write_file(path: Path, content: str | bytes, *, overwrite: bool = False) -> None:
    write_files({path: content.encode() if isinstance(content, str) else content}, overwrite=overwrite)


def write_files(
    contents: Mapping[Path, bytes], *, overwrite: bool = False, remove: Collection[Path] = ()
) -> None:
    """Write files that belong together, and remove others. An error or an interrupt leaves all old or all new."""
    partials = {path: path.with_name(f".{uuid.uuid4().hex}.partial") for path in contents}

    def put_in_place() -> None:
        for path, partial in partials.items():
            with _writing(path):
                if partial.exists():
                    partial.replace(path)
        for path in remove:
            with _writing(path):
                path.unlink(missing_ok=True)

    try:
        for path, content in contents.items():
            _refuse_existing(path, overwrite)
            with _writing(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                with partials[path].open("xb") as stream:
                    stream.write(content)
                    stream.flush()
                    os.fsync(stream.fileno())
        try:
            put_in_place()
        except KeyboardInterrupt:
            put_in_place()
            raise
    finally:
        for partial in partials.values():
            with suppress(OSError):
                partial.unlink()


def write_table(path: Path, table: Table, *, overwrite: bool = False) -> None:
    text = json.dumps(table, indent=2) + "\n" if _language(path) == "JSON" else tomli_w.dumps(table)
    write_file(path, text, overwrite=overwrite)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot write: {error.strerror}") from None


def _refuse_existing(path: Path, overwrite: bool) -> None:
    if os.path.exists(path) and not os.path.isfile(path):
        raise InputError(f"{path}: cannot write: it is a {'folder' if path.is_dir() else 'device or pipe'}")
    if os.path.lexists(path) and not overwrite:
        raise InputError(f"{path}: the file exists; choose another name, or pass --force (overwrite=True)")
