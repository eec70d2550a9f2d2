"""The reader: a transformer encodes each text, and cross-attention then reads a prompt against a skill."""

from itertools import accumulate

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from roles import ROLES
from teachers import ENCODER

WIDTH, HEADS, LAYERS = 384, 12, 6
# The width in which two texts are compared, and the ways of aligning them.
NARROW, ALIGNMENTS = 96, 3
# Texts share one attention call, behind a mask, up to this many pieces.
BLOCK = 160
JUDGE = 192
# What `Reader.encode` gives for each piece.
STATES = [WIDTH, WIDTH, 2 * NARROW, ROLES]
ROUND = 128
KERNELS = torch.tensor([0.3, 0.5, 0.7, 0.9])
MATCHES, SUMMARY, CUES = 10, 3 * NARROW, 4 + 4 * len(KERNELS) + 2 * ALIGNMENTS + ROLES
MASKED = -1e4


class Layer(nn.Module):
    def __init__(self, weights: dict[str, Tensor], prefix: str) -> None:
        super().__init__()
        self.qkv, self.mix = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.up, self.down = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.first, self.second = nn.LayerNorm(WIDTH, 1e-12), nn.LayerNorm(WIDTH, 1e-12)
        sources = {
            "qkv": [f"attention.self.{part}" for part in ("query", "key", "value")],
            "mix": ["attention.output.dense"],
            "first": ["attention.output.LayerNorm"],
            "up": ["intermediate.dense"],
            "down": ["output.dense"],
            "second": ["output.LayerNorm"],
        }
        self.load_state_dict(
            {
                f"{own}.{kind}": torch.cat([weights[f"{prefix}.{part}.{kind}"] for part in parts])
                for own, parts in sources.items()
                for kind in ("weight", "bias")
            }
        )

    def forward(self, states: Tensor, masks: list[Tensor]) -> Tensor:
        attended = []
        for block, mask in zip(self.qkv(states).split([len(mask) for mask in masks]), masks, strict=True):
            query, key, value = block.view(-1, 3, HEADS, WIDTH // HEADS).permute(1, 2, 0, 3)[:, None]
            attended.append(functional.scaled_dot_product_attention(query, key, value, mask)[0].transpose(0, 1))
        states = self.first(states + self.mix(torch.cat(attended).flatten(1)))
        result: Tensor = self.second(states + self.down(functional.gelu(self.up(states))))
        return result


def block_masks(lengths: list[int]) -> list[Tensor]:
    blocks: list[list[int]] = [[]]
    for length in lengths:
        if blocks[-1] and sum(blocks[-1]) + length > BLOCK:
            blocks.append([])
        blocks[-1].append(length)
    owners = (torch.repeat_interleave(torch.tensor(block)) for block in blocks)
    return [owner[:, None] == owner[None] for owner in owners]


class Side(nn.Module):
    """What one text makes of the other: each piece is compared with those that it aligns to, and the results pooled.

    Each alignment, and each pooling, leans to the pieces of one role.
    """

    def __init__(self) -> None:
        super().__init__()
        self.sharpness = nn.Parameter(torch.tensor([[1.0, 0.6]] * ALIGNMENTS))
        self.compare = nn.Linear(2 * NARROW + MATCHES + ROLES, NARROW)
        self.refine = nn.Linear(NARROW, NARROW + ALIGNMENTS)

    def forward(self, likeness: Tensor, own: Tensor, other: Tensor, masks: list[Tensor]) -> tuple[Tensor, Tensor]:
        """`likeness` is [pairs, 2, own pieces, other pieces]: in context, and of the bare pieces.

        Gives a learned summary, and a few cues that need no learning to be telling.
        """
        own_mask, other_mask = (mask[..., None] for mask in masks)
        own_values, own_bias, own_roles = own.split([NARROW, NARROW, ROLES], -1)
        values, _, roles = other.split([NARROW, NARROW, ROLES], -1)
        leanings = (roles[..., :ALIGNMENTS] + other_mask).transpose(1, 2)[:, :, None]
        scores = (10 * self.sharpness @ likeness.flatten(2)).view(own.shape[0], ALIGNMENTS, own.shape[1], -1)
        values = values.reshape(own.shape[0], -1, ALIGNMENTS, NARROW // ALIGNMENTS).transpose(1, 2)
        aligned = ((scores + leanings).softmax(-1) @ values).transpose(1, 2).flatten(2)
        # The best likeness of each piece among the other's plain, excluded and narrowing pieces.
        gates = (3 * leanings.detach().exp() - 0.5).clamp(0, 1)
        by_role = [(likeness * gates[:, role : role + 1]).max(-1).values for role in range(ALIGNMENTS)]
        best = torch.cat(by_role, 1).transpose(1, 2)
        gains = (best[..., 2:] - best[..., :2].repeat(1, 1, 2)).relu()
        matches = torch.cat([4 * best - 1, 4 * gains], -1)
        inputs = torch.cat([aligned, aligned * own_values, matches, 2 * own_roles.exp()], -1)
        units, weights = self.refine(functional.gelu(self.compare(inputs) + own_bias)).split(NARROW, -1)
        shares = (own_roles + own_mask).amax(1).exp()
        # A pooling counts only as far as its role is there at all.
        weights = (weights + 2 * own_roles[..., :ALIGNMENTS] + own_mask).softmax(1) * shares[:, None, :ALIGNMENTS]
        means = (
            (units.reshape(own.shape[0], -1, ALIGNMENTS, NARROW // ALIGNMENTS) * weights[..., None]).sum(1).flatten(1)
        )
        # Kernel pooling tells the very word of a clause from another of its kind: Reno from Atlanta.
        kernels = (-30 * (best[..., 2:, None] - KERNELS).square()).exp()
        peaks = 5 * (torch.cat([gains, (gains[..., None] * kernels).flatten(2)], -1) + own_mask).amax(1)
        cues = torch.cat([peaks, (weights.transpose(1, 2) @ matches[..., :2]).flatten(1), 2 * shares], -1)
        return torch.cat([means, (units + own_mask).amax(1), own_bias[:, 0]], -1), cues


class Reader(nn.Module):
    def __init__(self, rows: list[int]) -> None:
        super().__init__()
        file = hf_hub_download(ENCODER.name, "model.safetensors", revision=ENCODER.revision)
        weights = {name: tensor.float() for name, tensor in load_file(file).items()}
        # The embeddings are frozen as they are shipped, in eight bits.
        table = weights["embeddings.word_embeddings.weight"][rows]
        self.steps = table.abs().amax(1, keepdim=True).clamp(min=1e-9) / 127
        self.levels = (table / self.steps).round().to(torch.int8)
        self.centre = table.mean(0)
        positions = weights["embeddings.position_embeddings.weight"][2:258]
        self.positions = positions + weights["embeddings.token_type_embeddings.weight"][0]
        self.norm = nn.LayerNorm(WIDTH, 1e-12)
        self.norm.load_state_dict({kind: weights[f"embeddings.LayerNorm.{kind}"] for kind in ("weight", "bias")})
        self.layers = nn.ModuleList(Layer(weights, f"encoder.layer.{number}") for number in range(LAYERS))
        self.plain = nn.LayerNorm(WIDTH, elementwise_affine=False)
        self.narrow = nn.Linear(2 * WIDTH, 2 * NARROW + ROLES)
        self.sides = nn.ModuleList([Side(), Side()])
        self.judge = nn.Sequential(nn.Dropout(0.15), nn.Linear(2 * SUMMARY, JUDGE))
        self.cues, self.verdict = nn.Linear(2 * CUES + 1, JUDGE), nn.Linear(JUDGE, 1)
        with torch.no_grad():
            # One unit starts as the rule "a word of the prompt is far more like an excluded word than any other".
            self.judge[1].weight[0], self.cues.weight[0] = 0.0, 0.0
            self.cues.weight[0, 0], self.cues.bias[0], self.verdict.weight[0, 0] = 3.0, -3.5, -1.5

    def encode(self, texts: list[tuple[int, ...]]) -> list[Tensor]:
        """For each piece of each text: its direction in the text, its bare direction, its narrow states, and its roles."""
        # A filler text rounds the size up, since a kernel is compiled for each new shape.
        texts = [*texts, (0,) * (ROUND - sum(map(len, texts)) % ROUND)]
        lengths = [len(text) for text in texts]
        ids = torch.tensor([piece for text in texts for piece in text])
        starts = torch.tensor([0, *accumulate(lengths[:-1])]).repeat_interleave(torch.tensor(lengths))
        bare = self.levels[ids] * self.steps[ids]
        states, masks = [self.norm(bare + self.positions[torch.arange(len(ids)) - starts])], block_masks(lengths)
        for layer in self.layers:
            states.append(layer(states[-1], masks))
        # The last layer is mostly the meaning of the whole text; a piece's own role is clearer two layers down.
        last, middle = self.plain(states[-1]), self.plain(states[-3])
        context = torch.where((torch.arange(len(ids)) == starts)[:, None], last, middle)
        directions = [functional.normalize(vectors, dim=-1) for vectors in (context, bare - self.centre)]
        narrow, roles = self.narrow(torch.cat([last, middle], -1)).float().split(2 * NARROW, -1)
        return list(torch.cat([*directions, narrow, roles.log_softmax(-1)], -1).split(lengths))[:-1]

    def forward(self, prompts: list[Tensor], skills: list[Tensor]) -> Tensor:
        """The log odds of each pair's skill against no skill."""
        padded = [nn.utils.rnn.pad_sequence(texts, batch_first=True) for texts in (prompts, skills)]
        return self.judge_padded(padded[0], padded[1], [MASKED * (texts[..., :4] == 0).all(-1) for texts in padded])

    def judge_padded(self, prompts: Tensor, skills: Tensor, masks: list[Tensor]) -> Tensor:
        (*ours, prompt), (*theirs, skill) = (
            texts.split([WIDTH, WIDTH, sum(STATES[2:])], -1) for texts in (prompts, skills)
        )
        likeness = torch.stack([own @ other.transpose(1, 2) for own, other in zip(ours, theirs, strict=True)], 1)
        whole = closeness(ours[0][:, 0], theirs[0][:, 0])
        found = self.sides[0](likeness, prompt, skill, masks)
        covered = self.sides[1](likeness.transpose(2, 3), skill, prompt, masks[::-1])
        units = self.judge(torch.cat([found[0], covered[0]], -1))
        units = units + self.cues(torch.cat([found[1], covered[1], whole[:, None] / 3], -1))
        logits: Tensor = whole + self.verdict(functional.gelu(units))[:, 0]
        return logits


def closeness(prompts: Tensor, skills: Tensor) -> Tensor:
    """The cosine of two whole texts, on the scale of log odds."""
    return 25 * ((prompts.float() * skills.float()).sum(-1) - 0.62)
