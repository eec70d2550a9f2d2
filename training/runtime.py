"""Runs the exported graphs with ONNX Runtime, so that the figures are those of the quantised model."""

from functools import lru_cache
from typing import Any

import numpy as np
import onnxruntime

import export
from homes import Skill
from network import Reader
from pieces import Vocabulary


class Runtime:
    def __init__(self, reader: Reader, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        encoder, self.weights = export.encoder(reader)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.judge = onnxruntime.InferenceSession(export.judge(reader), options)
        options.add_external_initializers_from_files_in_memory(["weights.data"], [self.weights], [len(self.weights)])
        session = onnxruntime.InferenceSession(encoder, options)
        self.encode = lru_cache(512)(lambda ids: session.run(None, {"pieces": np.array(ids, np.int32)})[0])

    def logit(self, prompt: str, skill: Skill) -> float:
        texts = {"prompt": self.vocabulary.prompt(prompt), "skill": self.vocabulary.skill(skill)}
        return float(self.judge.run(None, {name: self.encode(text.ids) for name, text in texts.items()})[0][0])

    def sample(self, prompt: str, skill: Skill) -> dict[str, Any]:
        """What the program's own inference is tested against."""
        return {
            "prompt": prompt,
            "name": skill.name,
            "text": skill.text,
            "pieces": self.vocabulary.prompt(prompt).ids,
            "logit": round(self.logit(prompt, skill), 3),
        }
