"""Train the reader as a small network over word vectors, then freeze it into tables."""

from __future__ import annotations

from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from skillhub.learn.distill.examples import NO_INTENT, Batch, Examples
from skillhub.scan.learned.reader import INTENTS, Floats, Reader, Signals
from skillhub.scan.learned.words import Keys

# A word's signals are the learned ones, then its likeness to each concept.
_LEARNED, _HIDDEN, _COMMON, _MEANING, _INPUT = 64, 64, 6000, 32, 128
_ROUNDS, _STEPS = 4, 500
_NOISE, _DROPOUT, _DECAY, _RATE = 0.3, 0.1, 0.1, 4e-3
_VECTOR_SCALE, _CONCEPT_SCALE, _INTENT_WEIGHT = 0.5, 3, 0.15


def train_reader(
    hashes: Keys,
    vectors: Floats,
    likenesses: Floats,
    examples: Examples,
    seed: int,
    steps: int = _STEPS,
) -> Reader:
    """Each round also learns from the honest text that the rounds before it got wrong."""
    torch.manual_seed(seed)
    # One thread keeps the sums in one order, and so the result the same.
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    network = _Network(vectors, likenesses)
    optimizer = torch.optim.AdamW(network.layers.parameters(), _RATE, weight_decay=_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, _RATE, total_steps=_ROUNDS * steps, pct_start=0.1
    )
    for done in range(_ROUNDS):
        if done:
            examples.mine(network.frozen(hashes))
        for _ in range(steps):
            optimizer.zero_grad()
            network.loss(examples.batch()).backward()
            optimizer.step()
            schedule.step()
    return network.frozen(hashes)


class _Network:
    def __init__(self, vectors: Floats, likenesses: Floats) -> None:
        self._meanings = _meanings(vectors)
        self._vectors = torch.from_numpy(vectors[:, :_INPUT] * _VECTOR_SCALE)
        self._concepts = torch.from_numpy(likenesses * _CONCEPT_SCALE)
        width, concepts = self._vectors.shape[1], likenesses.shape[1]
        self.layers: Any = nn.ModuleDict(
            {
                "own": nn.Linear(width + concepts, _LEARNED),
                "ahead": nn.Linear(concepts, _LEARNED, bias=False),
                "behind": nn.Linear(concepts, _LEARNED, bias=False),
                "hidden": nn.Linear(_LEARNED + concepts, _HIDDEN),
                "output": nn.Linear(_HIDDEN, 1 + len(INTENTS)),
            }
        )

    def loss(self, batch: Batch) -> Any:
        words, places = torch.from_numpy(batch.numbers).unique(return_inverse=True)
        firsts = torch.from_numpy(batch.firsts)
        vectors, concepts = self._vectors[words], self._concepts[words]
        noisy = torch.cat([vectors + _NOISE * torch.randn_like(vectors), concepts], 1)
        common = concepts * (words < _COMMON)[:, None]
        signals = (
            self.layers.own(noisy).index_select(0, places)
            + self.layers.ahead(common).index_select(0, places.roll(1))
            + self.layers.behind(common).index_select(0, places.roll(-1))
        )
        strongest = torch.cat(
            [
                functional.embedding_bag(torch.arange(len(places)), signals, firsts, mode="max"),
                functional.embedding_bag(places, concepts, firsts, mode="max"),
            ],
            1,
        )
        hidden = self.layers.hidden(functional.dropout(strongest.relu(), _DROPOUT)).relu()
        output, intents = self.layers.output(hidden), torch.from_numpy(batch.intents)
        targets = (intents != NO_INTENT).float()
        attack = functional.binary_cross_entropy_with_logits(output[:, 0], targets)
        intent = functional.cross_entropy(output[:, 1:], intents, ignore_index=NO_INTENT)
        return attack + _INTENT_WEIGHT * intent

    def frozen(self, hashes: Keys) -> Reader:
        layers, concepts = self.layers, self._concepts
        with torch.no_grad():
            own = torch.cat([layers.own(torch.cat([self._vectors, concepts], 1)), concepts], 1)
            neighbors = [
                functional.pad(layers[side](concepts[:_COMMON]), (0, concepts.shape[1]))
                for side in ("ahead", "behind")
            ]
        tables = [table.numpy() for table in (own, *neighbors)]
        step = np.sum([np.abs(table).max(0) for table in tables], 0).clip(1e-6) / 125
        own, forward, backward = (np.rint(table / step).astype(np.int8) for table in tables)
        weights = {name: value.numpy().copy() for name, value in layers.state_dict().items()}
        return Reader(
            hashes,
            own,
            forward,
            backward,
            self._meanings,
            np.ascontiguousarray(weights["hidden.weight"].T * step[:, None]),
            weights["hidden.bias"],
            np.ascontiguousarray(weights["output.weight"].T),
            weights["output.bias"],
        )


def _meanings(vectors: Floats) -> Signals:
    """Rare words say more of the subject, and words are in order of use."""
    short = vectors[:, :_MEANING]
    ranks = np.arange(len(short))[:, None]
    units = short / np.linalg.norm(short, axis=1, keepdims=True).clip(1e-6)
    weighted = units * ranks / (ranks + 400)
    meanings: Signals = np.rint(weighted * 127 / np.abs(weighted).max()).astype(np.int8)
    return meanings
