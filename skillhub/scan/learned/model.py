"""A model as it is stored: a folder with the reader's tables and the fitted weights."""

from __future__ import annotations

import zipfile
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from skillhub.errors import SkillhubError
from skillhub.resources import data_path
from skillhub.scan.learned.reader import INTENTS, Reader
from skillhub.scan.learned.weights import Weights

FORMAT_VERSION = 1
READER_FILE, WEIGHTS_FILE = "reader.npz", "weights.json"


class _Versioned(msgspec.Struct):
    version: int


@dataclass(frozen=True, eq=False)
class Model:
    reader: Reader
    weights: Weights


def shipped_folder() -> Path:
    return data_path("scanners/model")


@cache
def model_in(folder: Path | None = None) -> Model:
    """With no folder, the shipped model."""
    folder = folder or shipped_folder()
    model = Model(stored_reader(folder), _read_weights(folder / WEIGHTS_FILE))
    if not model.weights.passage.fits(model.reader):
        raise SkillhubError(f"{folder}: {WEIGHTS_FILE} was not fitted for this {READER_FILE}")
    return model


@cache
def stored_reader(folder: Path) -> Reader:
    path = folder / READER_FILE
    try:
        with zipfile.ZipFile(path) as archive:
            _check_version(path, int(_array(archive, "version")))
            reader = Reader(*(_array(archive, field.name) for field in fields(Reader)))
        _check_tables(reader)
    except OSError as error:
        raise SkillhubError(f"cannot read {path}: {error.strerror}") from None
    except (zipfile.BadZipFile, KeyError, ValueError, TypeError, EOFError) as error:
        raise SkillhubError(f"{path} is damaged, or is no model's: {error}") from None
    return reader


def write_reader(reader: Reader, folder: Path) -> None:
    """Not compressed, to load fast, and with no dates, so that a rebuild gives the same bytes."""
    arrays = {field.name: getattr(reader, field.name) for field in fields(Reader)}
    with zipfile.ZipFile(folder / READER_FILE, "w") as archive:
        for name, array in {"version": np.array(FORMAT_VERSION), **arrays}.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as stream:
                np.lib.format.write_array(stream, array, allow_pickle=False)


def write_weights(weights: Weights, folder: Path) -> None:
    encoded = msgspec.json.encode(weights)
    (folder / WEIGHTS_FILE).write_bytes(msgspec.json.format(encoded, indent=1) + b"\n")


def _array(archive: zipfile.ZipFile, name: str) -> Any:
    with archive.open(f"{name}.npy") as stream:
        return np.lib.format.read_array(stream, allow_pickle=False)


def _check_tables(reader: Reader) -> None:
    """A wrong shape would otherwise fail on every skill, and a NaN would pass them all."""
    (words, signals), (_, hidden) = reader.own.shape, reader.hidden_weights.shape
    outputs = 1 + len(INTENTS)
    expected = (
        (reader.hashes, (words,), np.uint64),
        (reader.own, (words, signals), np.int8),
        (reader.forward, (len(reader.backward), signals), np.int8),
        (reader.backward, (len(reader.forward), signals), np.int8),
        (reader.meanings, (words, reader.meanings.shape[-1]), np.int8),
        (reader.hidden_weights, (signals, hidden), np.float32),
        (reader.hidden_bias, (hidden,), np.float32),
        (reader.output_weights, (hidden, outputs), np.float32),
        (reader.output_bias, (outputs,), np.float32),
    )
    for table, shape, kind in expected:
        if table.shape != shape or table.dtype != kind:
            raise ValueError("its tables do not fit together")
        if kind is np.float32 and not np.isfinite(table).all():
            raise ValueError("a weight is not a number")


def _read_weights(path: Path) -> Weights:
    try:
        data = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
        _check_version(path, msgspec.json.decode(data, type=_Versioned).version)
        return msgspec.json.decode(data, type=Weights)
    except OSError as error:
        raise SkillhubError(f"cannot read {path}: {error.strerror}") from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise SkillhubError(f"{path} is damaged, or is no model's: {error}") from None


def _check_version(path: Path, version: int) -> None:
    if version != FORMAT_VERSION:
        raise SkillhubError(
            f"{path} has format version {version}, and this skillhub reads {FORMAT_VERSION}"
        )
