"""Training the heads of photosorter/features/networks/heads.py from whole-photo labels."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from torch.nn import functional

from photosorter.features.method import Floats
from photosorter.features.networks.network import FIRST_LOOK
from photosorter.knowledge import Head
from training.labelled import Picture
from training.looks import Tokens

HIDDEN, EPOCHS, BATCH, RATE, DECAY = 128, 8, 64, 4e-3, 0.5
# Shares of the patches and of their channels that each step hides, against learning by heart.
DROPPED = 0.3
# Tokens are divided by their usual spread. The class token learns slower and the bias faster.
SPREAD, WHOLE_GAIN, BIAS_GAIN = 2.3, 0.3, 5.0
PATCHES_A_PHOTO = 30


def train(pictures: Sequence[Picture], tokens: Sequence[Tokens]) -> dict[str, Floats]:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    width, heads = len(tokens[0][0]), len(Head)
    wholes = torch.tensor(np.stack([whole for whole, _ in tokens])).float() / SPREAD
    counts = torch.tensor([patches.size // width for _, patches in tokens])
    cells = torch.zeros(len(tokens), FIRST_LOOK, width, dtype=torch.float16)
    for row, (_, patches) in enumerate(tokens):
        cells[row, : counts[row]] = torch.tensor(patches.reshape(-1, width))
    labels = torch.tensor(
        [[float(each.labels.get(head.name.lower(), "nan")) for head in Head] for each in pictures]
    )
    p = {
        "hidden": (torch.rand(width, HIDDEN) * 2 - 1) / width**0.5,
        "output": (torch.rand(HIDDEN, 2 * heads) * 2 - 1) / HIDDEN**0.5,
        "direct": torch.zeros(width, 2 * heads),
        "whole": torch.zeros(width, heads),
        "hidden_bias": torch.zeros(HIDDEN),
        "bias": torch.zeros(heads),
    }
    groups = [
        {"params": [each.requires_grad_()], "weight_decay": DECAY * (each.ndim > 1)}
        for each in p.values()
    ]
    optimiser, batches = torch.optim.AdamW(groups), len(tokens) // BATCH
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, EPOCHS * batches, pct_start=0.1)
    for _ in range(EPOCHS):
        for rows in torch.randperm(len(tokens))[: batches * BATCH].view(batches, BATCH):
            kept = torch.randperm(FIRST_LOOK)[: int(FIRST_LOOK * (1 - DROPPED))]
            x = cells[rows[:, None], kept].float()
            x *= functional.dropout(torch.ones(BATCH, 1, width), DROPPED) / SPREAD
            z = x @ p["direct"] + torch.relu(x @ p["hidden"] + p["hidden_bias"]) @ p["output"]
            padding = (kept >= counts[rows, None])[..., None]
            attention = z[..., :heads].masked_fill(padding, -1e4).softmax(1)
            odds = (attention * z[..., heads:]).sum(1) + BIAS_GAIN * p["bias"]
            odds += WHOLE_GAIN * functional.dropout(wholes[rows], DROPPED) @ p["whole"]
            known = ~labels[rows].isnan()
            loss = functional.binary_cross_entropy_with_logits(odds[known], labels[rows][known])
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
    gains = {"hidden": 1 / SPREAD, "direct": 1 / SPREAD, "whole": WHOLE_GAIN / SPREAD}
    gains["bias"] = BIAS_GAIN
    return {name: each.detach().numpy() * gains.get(name, 1) for name, each in p.items()}


def train_person_map(
    folder: Path, pictures: Sequence[Picture], tokens: Sequence[Tokens]
) -> dict[str, Floats]:
    """Which patches lie on a person, from the boxes of the snapshots."""
    boxes = json.loads((folder / "training.json").read_bytes())
    chance, samples, inside = np.random.default_rng(0), [], []
    for picture, (_, patches) in zip(pictures, tokens, strict=True):
        if picture.recipe == "photo" and picture.sources[0].startswith("training/"):
            rows, columns = (chance.integers(n, size=PATCHES_A_PHOTO) for n in patches.shape[:2])
            y, x = (rows + 0.5) / patches.shape[0], (columns + 0.5) / patches.shape[1]
            covered = np.zeros(PATCHES_A_PHOTO, bool)
            for kind, _, left, top, right, bottom in boxes[Path(picture.sources[0]).name]:
                covered |= (kind == "person") & (left < x) & (x < right) & (top < y) & (y < bottom)
            samples.append(patches[rows, columns].astype(np.float32))
            inside.append(covered)
    model = LogisticRegression(max_iter=500).fit(
        np.concatenate(samples) / (10 * SPREAD), np.concatenate(inside)
    )
    return {
        "person": np.asarray(model.coef_[0] / (10 * SPREAD), np.float32),
        "person_bias": np.asarray(model.intercept_, np.float32),
    }
