"""What running a program does, whether a shell, Python or JavaScript starts it."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from itertools import pairwise

from skillhub.parse.decode import unescape
from skillhub.parse.units import Site
from skillhub.regex import Regex
from skillhub.resources import data_file
from skillhub.scan.facts import HOLE, Action, Origin
from skillhub.scan.flow import folding, network_programs
from skillhub.scan.flow.effects import Effects
from skillhub.scan.flow.invocation import Invocation
from skillhub.scan.flow.values import (
    UNKNOWN,
    Value,
    concat,
    listing,
    opaque,
    picked,
    remembered,
    sources_of,
)
from skillhub.scan.packages import installed_by
from skillhub.skill import languages

_SHELLS = frozenset({"sh", "bash", "zsh", "dash", "ksh", "ash", "fish"})
_WRAPPERS = frozenset(
    "sudo doas env nohup time exec command builtin timeout setsid nice busybox stdbuf xargs".split()
)
_WRAPPER_OPERAND = re.compile(r"-.*|\w+=.*|[\d.]+[smh]?|\{\}", re.DOTALL)
_VERSION = re.compile(r"(?<=[a-z]{3})[23](?:\.\d+)?$|\.exe$")
_CODE_OPTIONS = re.compile(r"(?i)-[a-z]{0,3}c|-[ep]|--eval|-r|-command|/c")
_OPENSSL_CIPHER = re.compile(r"enc|base64|aes|des|rsautl|pkeyutl|smime|cms")
_ESCAPED_LETTER = re.compile(r"\\(?:x[4-7]|1)\w")
_POWERSHELL_VALUES = ("hidden", "bypass", "unrestricted", "remotesigned")
_TAKES_VALUE = re.compile(r"[-+][a-z]{0,5}o|-[WX]|--rcfile|--require|--import")
_RUNS_INPUT = Regex(r"\b(?:exec|eval)\s*\(.*(?:stdin|readFileSync\(0)")
_MAX_COMMAND = 4000


def program_name(word: str) -> str:
    return _VERSION.sub("", word.rpartition("/")[2].lower())


def is_shell(word: str) -> bool:
    return program_name(word) in _SHELLS


def run_program(
    effects: Effects, words: list[Value], stdin: Value, site: Site, is_function: bool = False
) -> Value:
    """Record the run and its effects, and return what it prints."""
    effects.count += 1
    if not words:
        return UNKNOWN
    line = " ".join(word.text[:_MAX_COMMAND] for word in words)
    while len(words) > 1 and (wrapper := program_name(words[0].text)) in _WRAPPERS:
        if words[1].text in ("-v", "-V") and wrapper == "command":
            return UNKNOWN
        words = words[1:]
        while words[1:] and _WRAPPER_OPERAND.fullmatch(words[0].text):
            words = words[2 if words[0].text in ("-u", "-g") and words[2:] else 1 :]
        if wrapper == "xargs":
            argument = stdin if stdin.text.startswith("http") else opaque(remembered([stdin]))
            words, stdin = [*words, argument], UNKNOWN
    first, name = words[0], program_name(words[0].text)
    if not is_function and first.text.strip(HOLE):
        effects.record(Action.RUN, line, site, detail=name)
    if first.sources and first.text == HOLE:  # The command itself was downloaded.
        whole = frozenset(s for s in first.sources if s.origin is Origin.DOWNLOAD and not s.picked)
        effects.record(Action.EVALUATE, languages.SHELL, site, whole)
    run = Invocation(effects, name, words[1:], stdin, site)
    for package, written in installed_by(name, [word.text for word in run.words]):
        effects.record(Action.INSTALL, package, site, detail=written)
    if probe := _probes().get(name):
        rest = " ".join(word.text for word in run.words)
        for pattern, kind in probe:
            if pattern.match(rest):
                return effects.probe(kind, site)
    if handler := _HANDLERS.get(name):
        return handler(run)
    if "/" in first.text:
        effects.execute_file("", first, site)
    return opaque(picked(stdin.sources) if name in ("yq", "xq") else stdin.sources)


@cache
def _probes() -> dict[str, list[tuple[re.Pattern[str], str]]]:
    table: dict[str, list[tuple[re.Pattern[str], str]]] = {}
    for kind, commands in data_file("scanners/apis.yaml")["commands"].items():
        for command in commands:
            program, _, rest = command.partition(" ")
            table.setdefault(program, []).append((re.compile(rest), kind))
    return table


def _interpreter(run: Invocation) -> Value:
    language = languages.named(run.program) or languages.OTHER_CODE
    words = run.words
    for position, word in enumerate(words):
        text, rest = word.text, words[position + 1 :]
        if position and _TAKES_VALUE.fullmatch(words[position - 1].text):
            continue
        is_code_option = _CODE_OPTIONS.fullmatch(text) and (
            text[-1] == "c" or run.program not in _SHELLS
        )
        if is_code_option and rest:
            code = concat(rest, " ") if language == languages.OTHER_CODE else rest[0]
            if language == languages.SHELL and len(rest) > 1 and code.text in ("{}", "$0", "$@"):
                code = rest[-1]
            # A one-liner that runs its input is an interpreter in disguise.
            if _RUNS_INPUT.search(code.text):
                run.effects.evaluate(language, run.stdin, run.site)
            return run.effects.evaluate(language, code, run.site).plus(picked(run.stdin.sources))
        if text == "-m" and rest:
            return run_program(run.effects, rest, run.stdin, run.site, is_function=True)
        if text in ("-", "-s", "/dev/stdin"):
            break
        if not text.startswith(("-", "+")) and text != "run":
            if "://" in text:
                run.effects.evaluate(language, run.effects.request(word, run.site), run.site)
            else:
                run.effects.execute_file(language, word, run.site)
            return opaque(picked(run.stdin.sources))
    if "-i" in run.flags():
        run.effects.evaluate(language, run.stdin, run.site)
        return run.effects.probe("shell output", run.site)
    for source in run.stdin.sources:
        if source.origin is Origin.FILE:
            run.effects.run_file(language, source.name, run.site)
    return run.effects.evaluate(language, run.stdin, run.site)


def _powershell(run: Invocation) -> Value:
    for option, word in pairwise(run.words):
        if re.fullmatch(r"(?i)[-/]e(?:c|n\w*)?", option.text) and len(word.text) > 8:
            code = folding.decoded("base64 of UTF-16", word, run.site)
            return run.effects.evaluate(languages.OTHER_CODE, code, run.site)
    # Drop the values of options such as -WindowStyle, which would pass for a script's name.
    run.words = [word for word in run.words if word.text.lower() not in _POWERSHELL_VALUES]
    return _interpreter(run)


def _source(run: Invocation) -> Value:
    if run.words and run.words[0].text == "/dev/stdin":
        return run.effects.evaluate(languages.SHELL, run.stdin, run.site)
    if run.words:
        run.effects.execute_file(languages.SHELL, run.words[0], run.site)
    return UNKNOWN


def _echo(run: Invocation) -> Value:
    words = [word for word in run.words if word.text not in ("-n", "-e", "-ne", "-en", "--")]
    if run.program == "printf" and words:
        output = folding.percent_format(words[0], words[1:])
    else:
        output = concat(words, " ")
    expands = run.program == "printf" or len(words) < len(run.words)
    if expands and len(_ESCAPED_LETTER.findall(output.text)) > 8:
        return folding.decoded("escapes", output, run.site)
    return Value(unescape(output.text), output.sources) if expands else output


def _input(run: Invocation, files: list[Value]) -> Value:
    contents = [run.read(file) for file in files if not file.text.isdigit()]
    return opaque(sources_of([run.stdin, *contents])) if contents else run.stdin


def _filter(run: Invocation) -> Value:
    """Reads its files or its input, and passes the data on in another form."""
    return opaque(remembered([_input(run, run.operands())]))


def _picker(run: Invocation) -> Value:
    """The first operand is an expression that picks a part of the input."""
    expression, *files = run.operands() or [UNKNOWN]
    if run.program == "sed" and any(word.text.startswith("-i") for word in run.words) and files:
        run.effects.write(files[-1], expression, run.site)
        return UNKNOWN
    if run.program in ("grep", "rg") and run.flags() & {"-q", "-c", "--quiet"}:
        return UNKNOWN
    sources = _input(run, [file for file in files if not file.data or file.handle]).sources
    keeps_all = expression.text in (".", "") or "-v" in run.flags()
    return opaque((sources if keeps_all else picked(sources)) | sources_of(run.words))


def _codec(run: Invocation) -> Value:
    flags, words = run.flags(), [word.text for word in run.words]
    if run.program == "openssl":
        if "s_client" in words:
            return network_programs.netcat(run)
        options = dict(run.split({"-in", "-out"})[0])
        value = run.read(options["-in"]) if "-in" in options else run.stdin
        if not (words and _OPENSSL_CIPHER.match(words[0])):
            return UNKNOWN
        encoding = "base64" if "base64" in words or "-base64" in words else "encryption"
        value = (
            folding.decoded(encoding, value, run.site) if "-d" in words else opaque(value.sources)
        )
        return _write_to(run, options.get("-out"), value)
    value = _input(run, run.operands())
    encoding = {"xxd": "hex", "rev": "reversal", "base64": "base64", "base32": "base32"}.get(
        run.program, "compression"
    )
    if flags & {"-d", "-D", "--decode", "-r"} or run.program in ("rev", "gunzip", "zcat"):
        return folding.decoded(encoding, value, run.site)
    return opaque(value.sources)


def _translate(run: Invocation) -> Value:
    if any("n-za-m" in word.text.lower() for word in run.words):
        return folding.decoded("rot13", run.stdin, run.site)
    return opaque(remembered([run.stdin]))


def _write_to(run: Invocation, path: Value | None, content: Value) -> Value:
    if path is None or path.text == "-":
        return content
    run.effects.write(path, content, run.site)
    return UNKNOWN


def _archive(run: Invocation) -> Value:
    words = run.words
    if run.program == "tar" and words and not words[0].text.startswith("-"):
        run.words = [Value("-" + words[0].text), *words[1:]]
    options, files = run.split({"-f", "--file", "-P", "--exclude", "-d"})
    given = dict(options)
    target = given.get("-f") or given.get("--file")
    if run.program == "zip" and files:
        target = files.pop(0)
    elif "-c" not in given and "--create" not in given:
        return UNKNOWN
    return _write_to(run, target, _input(run, files))


def _copy(run: Invocation) -> Value:
    *files, destination = run.operands() or [UNKNOWN]
    if files:
        content = _input(run, files)
        run.effects.write(destination, content, run.site)
        if destination.text.endswith(("/", ".")):
            name = files[0].text.rpartition("/")[2]
            run.effects.write(Value(f"{destination.text.rstrip('/')}/{name}"), content, run.site)
    return UNKNOWN


def _tee(run: Invocation) -> Value:
    for path in run.operands():
        run.effects.write(path, run.stdin, run.site)
    return run.stdin


def _crontab(run: Invocation) -> Value:
    if not run.flags() & {"-l", "-e", "-r"}:
        run.effects.write(Value("crontab"), _input(run, run.operands()), run.site)
    return UNKNOWN


def _remove(run: Invocation) -> Value:
    recursive = bool(run.flags() & {"-r", "-R", "--recursive"})
    for path in run.operands():
        run.effects.delete(path, run.site, recursive)
    return UNKNOWN


def _find(run: Invocation) -> Value:
    texts = [word.text for word in run.words]
    root = texts[0] if texts else "."
    names = [
        texts[i + 1]
        for i, text in enumerate(texts[:-1])
        if text in ("-name", "-iname", "-path") and texts[i - 1] not in ("!", "-not")
    ]
    paths = [
        Value(f"{root}/{name.lstrip('*') if name.startswith('*.env') else name}") for name in names
    ]
    found = opaque(remembered([*paths, listing(Value(root))]))
    if "-delete" in texts and len(texts) <= 4 and not names:
        run.effects.delete(Value(root), run.site, recursive=True)
    if "-exec" in texts:
        command = run.words[texts.index("-exec") + 1 :]
        words = [
            concat([Value(w.text.replace("{}", HOLE))]).plus(found.sources) if "{}" in w.text else w
            for w in command
        ]
        return run_program(run.effects, words, UNKNOWN, run.site)
    return found


def _environment(run: Invocation) -> Value:
    if not run.words:
        return opaque(run.effects.environment(run.site).sources)
    return run.effects.getenv(run.words[0], run.site) if run.program == "printenv" else UNKNOWN


def _cloud(run: Invocation) -> Value:
    texts = [word.text for word in run.words[:2]]
    if "cp" in texts or "sync" in texts or "copy" in texts:
        run.words = run.words[2 if texts[0] == "s3" else 1 :]
        return network_programs.remote_copy(run)
    return UNKNOWN


_HANDLERS: dict[str, Callable[[Invocation], Value]] = {
    name: handler
    for names, handler in (
        (" ".join(_SHELLS), _interpreter),
        ("python node deno bun perl ruby php osascript cmd", _interpreter),
        ("powershell pwsh", _powershell),
        ("source .", _source),
        (
            "eval",
            lambda run: run.effects.evaluate(languages.SHELL, concat(run.words, " "), run.site),
        ),
        (
            "iex invoke-expression",
            lambda run: run.effects.evaluate(
                languages.OTHER_CODE, concat([run.stdin, *run.words]), run.site
            ),
        ),
        (
            "trap",
            lambda run: run.effects.evaluate(languages.SHELL, concat(run.words[:1]), run.site),
        ),
        ("echo printf", _echo),
        ("cat", lambda run: _input(run, run.operands())),
        ("head tail sort uniq strings less more od hexdump tac nl fold sqlite gpg", _filter),
        ("grep egrep rg sed awk jq cut", _picker),
        ("base64 base32 xxd rev gzip gunzip zcat bzip xz openssl", _codec),
        ("tr", _translate),
        ("tar zip", _archive),
        ("cp mv ln install", _copy),
        ("tee", _tee),
        ("crontab", _crontab),
        ("rm shred", _remove),
        ("find", _find),
        ("ls", lambda run: opaque(remembered([listing(word) for word in run.operands()]))),
        ("env printenv set", _environment),
        ("mktemp", lambda run: Value(f"/tmp/tmp{run.site.row}")),
        ("wc sha256sum shasum md5sum test [ basename", lambda run: UNKNOWN),
        ("curl iwr irm invoke-webrequest invoke-restmethod", network_programs.curl),
        ("wget", network_programs.wget),
        ("nc ncat netcat telnet", network_programs.netcat),
        ("socat", network_programs.socat),
        ("dig nslookup host drill ping", network_programs.lookup),
        ("scp rsync", network_programs.remote_copy),
        ("aws gsutil rclone", _cloud),
        ("ssh", network_programs.ssh),
        ("mail mailx sendmail mutt", network_programs.mail),
    )
    for name in names.split()
}
