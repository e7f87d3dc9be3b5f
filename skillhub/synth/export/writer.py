"""Write the training files, a row at a time."""

from __future__ import annotations

import json
from collections import Counter
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TextIO

from skillhub.agent.tools import Tools
from skillhub.resources import data_path
from skillhub.synth.export import chat
from skillhub.synth.export.chat import Pair, Row
from skillhub.synth.model import Task, Trajectory
from skillhub.synth.trajectories.prompt import listed, opening

_ROWS_A_GROUP = 200
_TRL_CONFIG = """\
# From this folder: trl sft --config sft.yaml --model_name_or_path MODEL --output_dir DIR
datasets:
  - path: json
    data_files: sft.jsonl
# Else tool results are trained on too.
assistant_only_loss: true
# Truncation keeps the start, and the actions come after a long SKILL.md.
max_length: null
# ChatML. Remove this line for a model whose own template has tools and generation markers.
chat_template_path: chat_template.jinja
"""
_COLUMNS = {"messages": "conversations", "system": "system", "tools": "tools"}
_DATASET_INFO = {
    "skillhub_sft": {"file_name": "sft.jsonl", "formatting": "sharegpt", "columns": _COLUMNS},
    "skillhub_preference": {
        "file_name": "preference.jsonl",
        "formatting": "sharegpt",
        "ranking": True,
        "columns": _COLUMNS | {"chosen": "chosen", "rejected": "rejected"},
    },
}


class Exports:
    """Everything is complete when `cleanup` closes."""

    def __init__(self, folder: Path, tools: Tools, cleanup: ExitStack) -> None:
        self._folder, self._tools, self._cleanup = folder, tools, cleanup
        self._streams: dict[str, TextIO] = {}
        self._tables: dict[str, Any] = {}
        self._waiting: dict[str, list[Row]] = {}
        self.has_parquet = bool(find_spec("pyarrow"))
        # By file. `unmasked` counts the trajectories that were left out for their mistakes.
        self.rows: Counter[str] = Counter()
        self.unmasked = 0
        cleanup.callback(self._close_tables)
        for path, text in {
            "trl/sft.yaml": _TRL_CONFIG,
            "trl/chat_template.jinja": data_path("synth/chat_template.jinja").read_text(),
            "sharegpt/dataset_info.json": json.dumps(_DATASET_INFO, indent=2),
        }.items():
            self._place(path).write_text(text, encoding="utf-8")

    def _place(self, path: str) -> Path:
        (self._folder / path).parent.mkdir(parents=True, exist_ok=True)
        return self._folder / path

    def add_row(self, path: str, row: Row) -> None:
        if path not in self._streams:
            stream = self._place(path).open("w", encoding="utf-8", errors="replace")
            self._streams[path] = self._cleanup.enter_context(stream)
        # Some readers take these for the end of a line.
        line = json.dumps(row, ensure_ascii=False).translate(_LINE_BREAKS)
        self._streams[path].write(line + "\n")
        self.rows[path] += 1

    def add_trajectory(self, trajectory: Trajectory) -> None:
        self.add_row("openai/sft.jsonl", chat.for_openai(trajectory))
        if trajectory.mistakes:
            self.unmasked += 1
            return
        self.add_row("trl/sft.jsonl", chat.for_trl(trajectory))
        self.add_row("sharegpt/sft.jsonl", chat.for_sharegpt(trajectory.request))
        request = chat.with_shell_only(trajectory.request, self._tools)
        row = {"messages": chat.messages_of(request), "tools": chat.tools_of(request)}
        self._add_to_table("verl/sft.parquet", row)

    def add_pair(self, pair: Pair) -> None:
        self.add_row("trl/preference.jsonl", chat.pair_for_trl(pair))
        self.add_row("openai/preference.jsonl", chat.pair_for_openai(pair))
        self.add_row("sharegpt/preference.jsonl", chat.pair_for_sharegpt(pair))

    def add_prompt(self, task: Task, split: str) -> None:
        path = f"verl/rl-{split}.parquet"
        row = {
            "data_source": "skillhub",
            "prompt": chat.messages_of(opening(task.instruction, listed(task, ""), self._tools)),
            "reward_model": {"style": "rule", "ground_truth": task.id},
            "extra_info": {"index": self.rows[path], "task": f"tasks/{task.id}", "split": split},
        }
        self._add_to_table(path, row)

    def _add_to_table(self, path: str, row: Row) -> None:
        if self.has_parquet:
            self.rows[path] += 1
            self._waiting.setdefault(path, []).append(row)
            if len(self._waiting[path]) == _ROWS_A_GROUP:
                self._flush(path)

    def _flush(self, path: str) -> None:
        import pyarrow
        from pyarrow import parquet

        writer = self._tables.get(path)
        table = pyarrow.Table.from_pylist(self._waiting.pop(path), writer and writer.schema)
        if writer is None:
            writer = self._tables[path] = parquet.ParquetWriter(self._place(path), table.schema)
        writer.write_table(table)

    def _close_tables(self) -> None:
        for path in list(self._waiting):
            self._flush(path)
        for writer in self._tables.values():
            writer.close()


_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
