"""Parse hostile YAML into strings, lists and dicts, within bounds."""

from typing import Any

import yaml

from skillhub.resources import SafeLoader

_MAX_DEPTH = 100
_MAX_NODES = 200_000
_NO_KEY = object()


def load_yaml(text: str) -> Any:
    """Scalars stay text and tags are ignored, so nothing is ever constructed from the input.

    It is built from parser events because PyYAML's composer recurses in C, without a limit.
    """
    root: list[Any] = []
    open_nodes: list[list[Any]] = [[root, _NO_KEY, None, 0]]  # container, key, anchor, start
    anchors: dict[str, tuple[Any, int]] = {}
    nodes = 0
    for event in yaml.parse(text, SafeLoader):
        value: Any
        if isinstance(event, yaml.CollectionStartEvent):
            if len(open_nodes) > _MAX_DEPTH:
                raise yaml.YAMLError(f"it nests more than {_MAX_DEPTH} levels deep")
            container: Any = {} if isinstance(event, yaml.MappingStartEvent) else []
            open_nodes.append([container, _NO_KEY, event.anchor, nodes])
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            value, _, anchor, start = open_nodes.pop()
            nodes += 1
            anchors[anchor] = value, nodes - start
        elif isinstance(event, yaml.ScalarEvent):
            value = event.value
            nodes += 1
            anchors[event.anchor or ""] = value, 1
        elif isinstance(event, yaml.AliasEvent):
            value, size = anchors.get(event.anchor or "", ("", 1))
            nodes += size
        else:
            continue
        if nodes > _MAX_NODES:
            raise yaml.YAMLError(f"it expands to more than {_MAX_NODES:,} values")
        _attach(open_nodes[-1], value)
    return root[0] if root else None


def _attach(parent: list[Any], value: Any) -> None:
    container, key = parent[:2]
    if isinstance(container, list):
        container.append(value)
    elif key is _NO_KEY:
        parent[1] = value if isinstance(value, str) else ""
    else:
        if key == "<<" and isinstance(value, dict):
            container.update({k: v for k, v in value.items() if k not in container})
        else:
            container[key] = value
        parent[1] = _NO_KEY
