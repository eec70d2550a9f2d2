"""The pretrained models that training starts from, each pinned to a revision."""

from typing import NamedTuple


class Teacher(NamedTuple):
    name: str
    revision: str


MULTILINGUAL = Teacher(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
)
ENGLISH = [
    Teacher("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"),
    Teacher("sentence-transformers/all-mpnet-base-v2", "e8c3b32edf5434bc2275fc9bab85f82640a19130"),
]
ENCODER = Teacher("ibm-granite/granite-embedding-107m-multilingual", "d6cffd338414d6a1c1f5decfad5fec62eebc90d5")
