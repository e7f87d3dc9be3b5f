import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from real_server import MODEL
from task_sets import lines_of, manifest_of

pytestmark = pytest.mark.slow


def test_datasets_loads_every_export(made, tmp_path):
    from datasets import load_dataset

    for name, count in manifest_of(made)["exports"].items():
        kind = "parquet" if name.endswith(".parquet") else "json"
        files = str(made / "exports" / name)
        assert len(load_dataset(kind, data_files=files, cache_dir=tmp_path)["train"]) == count


def test_trl_trains_on_each_whole_action_and_on_no_result(made, tmp_path):
    from transformers import AutoTokenizer

    folder = shutil.copytree(made / "exports/trl", tmp_path / "trl")
    row = min(lines_of(folder / "sft.jsonl"), key=lambda row: len(str(row)))
    (folder / "sft.jsonl").write_text(json.dumps(row))
    options = f"--model_name_or_path {MODEL} --output_dir out --use_cpu --bf16 false --max_steps 1"
    options += " --logging_steps 1"
    command = [Path(sys.executable).with_name("trl"), "sft", "--config", "sft.yaml"]
    subprocess.run([*command, *options.split()], cwd=folder, check=True)

    tokenizer = AutoTokenizer.from_pretrained(folder / "out")
    shown = tokenizer.apply_chat_template(
        row["messages"], tools=row["tools"], return_assistant_tokens_mask=True
    )
    pairs = zip(shown["input_ids"], shown["assistant_masks"], strict=True)
    taught = tokenizer.decode([token for token, is_taught in pairs if is_taught])
    calls = sum(len(message.get("tool_calls", ())) for message in row["messages"])
    assert taught.count("</tool_call>") == calls > 2 and "<tool_response>" not in taught
    state = json.loads((folder / "out/checkpoint-1/trainer_state.json").read_text())
    assert state["log_history"][-1]["num_tokens"] == len(shown["input_ids"])
