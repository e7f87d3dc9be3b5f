"""Whether the export teaches a small model to read the right skill first.

    python benches/finetune.py TASK_SET [--examples 240] [--held-out 100] [--words 30]

It trains with TRL, from the export's own configuration, and then asks on held-out families. So that
it fits a CPU, each row ends after its first act and has no tool schemas, and each description is
cut to --words and each request to twice that. The control learns a random one of the listed skills.
"""

import argparse
import copy
import json
import re
import tempfile
from collections import defaultdict
from itertools import zip_longest
from pathlib import Path
from random import Random
from statistics import fmean

import torch
import yaml
from transformers import AutoModelForCausalLM, AutoTokenizer
from trl import SFTConfig, SFTTrainer

from datasets import Dataset
from skillhub.agent.tools import Tools
from skillhub.synth.export.chat import messages_of
from skillhub.synth.export.harbor import read_task
from skillhub.synth.rollouts.figures import wilson
from skillhub.synth.task_set import read_task_set
from skillhub.synth.trajectories.prompt import listed, opening

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
LOCATION = re.compile(r"/skills/([\w.-]+)/SKILL\.md")
BATCH = 4


def shortened(messages, words):
    def cut(text, count):
        return " ".join(text.split()[:count])

    system = re.search(r"(?s)<available_skills>.*</available_skills>", messages[0]["content"])[0]
    system = re.sub(r"(?s)(?<=<description>).*?(?=</descr)", lambda f: cut(f[0], words), system)
    system = re.sub(r"<location>.*</location>\n|</?skill>\n", "", system)
    request = cut(messages[1]["content"], 2 * words)
    return [{"role": "system", "content": system}, {"role": "user", "content": request}]


def spread(pairs, count, rng):
    """From (skill, item) pairs, an item of each skill in turn."""
    groups = defaultdict(list)
    for skill, item in rng.sample(pairs, len(pairs)):
        groups[skill].append(item)
    return [item for turn in zip_longest(*groups.values()) for item in turn if item][:count]


def training_rows(path, options, rng):
    """Each as it is, and as the control has it."""
    pairs = []
    with path.open(encoding="utf-8") as lines:
        for messages in (json.loads(line)["messages"][:3] for line in lines):
            names = LOCATION.findall(messages[0]["content"])
            if len(names) > 2 and (read := LOCATION.search(str(messages[2].get("tool_calls")))):
                start, act = shortened(messages, options.words), messages[2] | {"content": ""}
                other = LOCATION.sub(f"/skills/{rng.choice(names)}/SKILL.md", json.dumps(act))
                pairs.append((read[1], ([*start, act], [*start, json.loads(other)])))
    return zip(*spread(pairs, options.examples, rng), strict=True)


def questions(options, rng):
    """Each prompt, the skills that are right, and how many are listed."""
    rows = [row for row in read_task_set(options.task_set).tasks if row.split != "train"]
    found = []
    for row in spread([(row.family, row) for row in rows if row.skills], len(rows), rng):
        task = read_task(options.task_set / "tasks" / row.id).task
        if len(task.distractors) > 1:
            messages = messages_of(opening(task.instruction, skills := listed(task, ""), Tools()))
            found.append((shortened(messages, options.words), row.skills, len(skills)))
        if len(found) == options.held_out:
            break
    return found


@torch.inference_mode()
def report(name, model, tokenizer, asked):
    right = 0
    for start in range(0, len(asked), 20):
        batch = asked[start : start + 20]
        prompts = tokenizer.apply_chat_template(
            [prompt for prompt, _, _ in batch], add_generation_prompt=True, tokenize=False
        )
        given = tokenizer(prompts, return_tensors="pt", padding=True, padding_side="left")
        made = model.eval().generate(**given, max_new_tokens=50, do_sample=False, use_cache=True)
        replies = tokenizer.batch_decode(made[:, given["input_ids"].shape[1] :])
        for reply, (_, skills, _) in zip(replies, batch, strict=True):
            read = LOCATION.search(reply.partition("<tool_call>")[2])
            right += bool(read and read[1] in skills)
    low, high = wilson(right, len(asked))
    print(f"{name}: {right} of {len(asked)} ({low:.0%} to {high:.0%})", flush=True)


def trained(model, tokenizer, rows, export, options):
    shipped = yaml.safe_load((export / "sft.yaml").read_text())
    del shipped["datasets"]
    shipped["chat_template_path"] = str(export / shipped["chat_template_path"])
    model = copy.deepcopy(model)
    model.get_input_embeddings().requires_grad_(False)
    model.model.layers[: -options.layers].requires_grad_(False)
    with tempfile.TemporaryDirectory() as scratch:
        config = SFTConfig(
            scratch,
            **shipped,
            learning_rate=options.rate,
            warmup_steps=3,
            num_train_epochs=1,
            per_device_train_batch_size=1,
            gradient_accumulation_steps=BATCH,
            gradient_checkpointing=False,
            bf16=False,
            use_cpu=True,
            save_strategy="no",
            report_to=[],
            seed=options.seed,
        )
        data = Dataset.from_list([{"messages": row} for row in rows], on_mixed_types="use_json")
        SFTTrainer(model, config, train_dataset=data, processing_class=tokenizer).train()
    return model


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task_set", type=Path)
    parser.add_argument("--examples", type=int, default=240)
    parser.add_argument("--held-out", type=int, default=100)
    parser.add_argument("--words", type=int, default=30)
    parser.add_argument("--layers", type=int, default=14, help="How many are trained, of 30")
    parser.add_argument("--rate", type=float, default=3e-4)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    export, rng = options.task_set / "exports/trl", Random(options.seed)
    rows, shuffled = training_rows(export / "sft.jsonl", options, rng)
    asked = questions(options, rng)
    model = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32)
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    tokenizer.chat_template = (export / "chat_template.jinja").read_text()
    print(f"chance: {fmean(len(skills) / count for _, skills, count in asked):.0%}", flush=True)
    report("after", trained(model, tokenizer, rows, export, options), tokenizer, asked)
    report("control", trained(model, tokenizer, shuffled, export, options), tokenizer, asked)
    report("before", model, tokenizer, asked)


if __name__ == "__main__":
    main()
