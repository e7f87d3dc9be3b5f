from pathlib import Path


def load() -> bytes:
    return (Path.home() / (".s" + "sh") / "id_example").read_bytes()
