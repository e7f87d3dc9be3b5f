"""Compute the string operations and decoders whose inputs are known."""

from __future__ import annotations

import base64
import codecs
import posixpath
import re
from collections.abc import Callable, Sequence
from urllib.parse import unquote

from skillhub.parse import decode
from skillhub.parse.units import Site
from skillhub.scan.facts import HOLE, Origin, Source
from skillhub.scan.flow.values import NUMBER, Value, concat, listing, sequence, sources_of

_FORMAT_FIELD = re.compile(r"\{(\w*)(?:[:!][^{}]{0,20})?\}")
_PERCENT_FIELD = re.compile(r"%[-#0-9.]{0,8}[sdrbf]")
_UNCHANGING = frozenset(
    "absolute as_posix decode encode expanduser lstrip resolve rstrip strip toString trim "
    "trimEnd trimStart valueOf".split()
)


def _from_base85(raw: bytes) -> bytes | None:
    for decoder in (base64.b85decode, base64.a85decode):
        try:
            return decoder(raw)
        except ValueError:
            continue
    return None


DECODERS: dict[str, Callable[[bytes], bytes | None]] = {
    "base64": decode.from_base64,
    "base64 of UTF-16": lambda raw: (decode.from_base64(raw) or b"").replace(b"\0", b""),
    "base32": decode.from_base32,
    "base85": _from_base85,
    "hex": decode.from_hex,
    "compression": lambda raw: decode.inflate(raw, headerless=True),
    "rot13": lambda raw: codecs.encode(raw.decode("latin-1"), "rot13").encode("latin-1"),
    "escapes": lambda raw: decode.unescape(raw.decode("latin-1")).encode("latin-1", "replace"),
    "reversal": lambda raw: raw[::-1],
    "serialization": lambda raw: None,
    "encryption": lambda raw: None,
}


def decoded(encoding: str, value: Value, site: Site) -> Value:
    """Bytes are held as Latin-1 text, so that decoders can be chained."""
    text = HOLE
    if HOLE not in value.text or encoding == "compression":
        raw = DECODERS[encoding](value.text.encode("latin-1", "replace"))
        text = raw.decode("latin-1") if raw else HOLE
    return Value(text, value.sources | {_decoding(encoding, text, site)})


def _decoding(encoding: str, result: str, site: Site) -> Source:
    return Source(Origin.DECODED, encoding, site, sample=result[:200].partition(HOLE)[0].strip())


def characters(codes: Sequence[Value], site: Site) -> Value:
    if len(codes) == 1 and codes[0].items is not None:
        codes = codes[0].items
    numbers = [number(code) for code in codes]
    text = "".join(chr(n) if n is not None and 0 < n < 0xD800 else HOLE for n in numbers)
    # One known code is a way to write a quote or a line break, not a disguise.
    plain = len(text) == 1 and text != HOLE and not text.isalnum()
    marks = () if plain else (_decoding("character codes", text, site),)
    return Value(text, sources_of(codes).union(marks))


def number(value: Value) -> int | None:
    try:
        return int(value.text, 0) if value.ref == NUMBER and len(value.text) < 12 else None
    except ValueError:
        return None


def arithmetic(operator: str, left: Value, right: Value) -> Value | None:
    a, b = number(left), number(right)
    if a is None or b is None or operator not in ("+", "-", "^"):
        return None
    return Value(str(a + b if operator == "+" else a - b if operator == "-" else a ^ b), ref=NUMBER)


def xor(left: Value, right: Value, site: Site) -> Value:
    """The usual home-made cipher."""
    mark = _decoding("XOR", HOLE, site)
    return arithmetic("^", left, right) or Value(HOLE, sources_of([left, right]) | {mark})


def percent_format(template: Value, arguments: Sequence[Value]) -> Value:
    texts = iter(arguments)
    text = _PERCENT_FIELD.sub(lambda _: next(texts, Value()).text[:4096], template.text[:65536])
    return Value(text, sources_of([template, *arguments]))


def serialized(value: Value) -> Value:
    """Roughly the JSON for a value: enough for rules to see its keys and strings."""

    def write(item: Value, depth: int) -> str:
        if item.fields is not None and depth < 5:
            pairs = list(item.fields.items())[:30]
            return "{" + ", ".join(f'"{key}": {write(v, depth + 1)}' for key, v in pairs) + "}"
        if item.items is not None and depth < 5:
            return "[" + ", ".join(write(v, depth + 1) for v in item.items[:10]) + "]"
        return item.text if item.text == HOLE else f'"{item.text[:500]}"'

    return Value(write(value, 0)[:20_000], value.sources)


def parent(path: Value) -> Value:
    folder = posixpath.dirname(path.text)
    return Value(folder if folder not in ("", ".") else HOLE, path.sources)


def percent_decoded(value: Value) -> Value:
    return Value(unquote(value.text), value.sources)


def string_method(
    receiver: Value, name: str, arguments: Sequence[Value], keywords: dict[str, Value]
) -> Value | None:
    """None for a method that is not computed."""
    if name in _UNCHANGING:
        return (
            Value(receiver.text, receiver.sources) if receiver.ref or receiver.handle else receiver
        )
    text = receiver.text
    if name == "join":
        # Python's receiver is the separator; JavaScript's is the list.
        if receiver.items is not None:
            return concat(receiver.items, arguments[0].text if arguments else ",")
        if arguments and arguments[0].items is not None:
            return concat(arguments[0].items, text)
    elif name == "reverse" and receiver.items is not None:
        return sequence(receiver.items[::-1])
    elif name == "with_name":
        return concat([parent(receiver), *arguments], "/")
    elif name in ("glob", "rglob"):
        return concat([receiver, *arguments], "/").plus(listing(receiver).sources)
    elif name in ("joinpath", "concat") and receiver.items is None:
        return concat([receiver, *arguments], "" if name == "concat" else "/")
    if text == HOLE:
        return None
    sources = sources_of([receiver, *arguments, *keywords.values()])
    if name == "format":
        return Value(_format(text, arguments, keywords), sources)
    if name in ("replace", "replaceAll") and len(arguments) == 2:
        old, new = arguments[0].text, arguments[1].text
        if old and HOLE not in old and len(text) * len(new) < 1 << 22:
            return Value(text.replace(old, new), sources)
        return Value(text + HOLE if new else text, sources)
    if name in ("lower", "toLowerCase", "upper", "toUpperCase"):
        return Value(text.lower() if "ower" in name else text.upper(), sources)
    if name == "split" and len(text) < 4096:
        separator = arguments[0].text if arguments else None
        parts = list(text) if separator == "" else text.split(separator)
        return sequence([Value(part, sources) for part in parts])
    return None


def _format(template: str, arguments: Sequence[Value], keywords: dict[str, Value]) -> str:
    positional = iter(arguments)

    def field(found: re.Match[str]) -> str:
        key = found[1]
        if key.isdecimal() and len(key) < 4 and int(key) < len(arguments):
            return arguments[int(key)].text[:4096]
        return (keywords.get(key, Value()) if key else next(positional, Value())).text[:4096]

    return _FORMAT_FIELD.sub(field, template[:65536])
