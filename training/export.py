"""Writes the model files. `src/rank/model_file.rs` describes their layout."""

import io
import struct
import zlib
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from network import HEADS, STATES, WIDTH, Layer, Reader
from pieces import SPECIALS, Vocabulary

VERSION = 2
OPSET = 20
# Eight-bit weights would saturate the multiplication on processors without VNNI.
LARGEST_WEIGHT = 63


def model_file(sections: list[bytes]) -> bytes:
    body = b"".join(struct.pack("<I", len(section)) + section for section in sections)
    return b"skilltui" + struct.pack("<II", VERSION, zlib.crc32(body)) + body


class Graph:
    """An ONNX graph under construction. Its eight-bit tensors go to `weights`, which the program reads in place."""

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self.weights = bytearray()

    def constant(self, value: Any) -> str:
        array = value.detach().contiguous().numpy() if isinstance(value, Tensor) else np.asarray(value)
        tensor = numpy_helper.from_array(array, f"constant{len(self.constants)}")
        if array.dtype == np.int8 and array.ndim == 2:
            onnx.external_data_helper.set_external_data(tensor, "weights.data", len(self.weights), array.size)
            self.weights += tensor.raw_data
            tensor.ClearField("raw_data")
        self.constants.append(tensor)
        return str(tensor.name)

    def __call__(self, operator: str, *inputs: Any, output: str = "", **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        output = output or f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def norm(self, states: str, norm: nn.LayerNorm) -> str:
        affine = (norm.weight, norm.bias) if norm.elementwise_affine else (torch.ones(WIDTH),)
        return self("LayerNormalization", states, *affine, epsilon=norm.eps)

    def linear(self, states: str, weight: Tensor, bias: Tensor) -> str:
        """In integers, with a scale for each piece and for each output."""
        steps = weight.abs().amax(1) / LARGEST_WEIGHT
        levels = (weight / steps[:, None]).round().to(torch.int8).T
        scales = self("Add", self("ReduceMax", self("Abs", states), [-1]), np.float32(1e-6))
        small = self("QuantizeLinear", self("Div", states, scales), np.float32(1 / 127), np.uint8(128))
        product = self("Cast", self("MatMulInteger", small, levels, np.uint8(128), np.int8(0)), to=TensorProto.FLOAT)
        return self("Add", self("Mul", self("Mul", product, steps / 127), scales), bias)

    def layer(self, states: str, layer: Layer) -> str:
        size = WIDTH // HEADS
        scale = torch.cat([torch.full([WIDTH], size**-0.5), torch.ones(2 * WIDTH)])
        parts = self.linear(states, layer.qkv.weight * scale[:, None], layer.qkv.bias * scale)
        parts = self("Transpose", self("Reshape", parts, [-1, 3, HEADS, size]), perm=[1, 2, 0, 3])
        query, key, value = (self("Gather", parts, part) for part in range(3))
        attention = self("Softmax", self("MatMul", query, self("Transpose", key, perm=[0, 2, 1])))
        attended = self("Reshape", self("Transpose", self("MatMul", attention, value), perm=[1, 0, 2]), [-1, WIDTH])
        states = self.norm(self("Add", self.linear(attended, layer.mix.weight, layer.mix.bias), states), layer.first)
        wide = self("Gelu", self.linear(states, layer.up.weight, layer.up.bias))
        return self.norm(self("Add", self.linear(wide, layer.down.weight, layer.down.bias), states), layer.second)

    def unit(self, vectors: str) -> str:
        return self("Div", vectors, self("ReduceL2", vectors, [-1]))


@torch.no_grad()
def encoder(reader: Reader) -> tuple[bytes, bytes]:
    """`Reader.encode` for one text, as a graph and its weights."""
    graph = Graph()
    levels = graph("Cast", graph("Gather", reader.levels, "pieces"), to=TensorProto.FLOAT)
    bare = graph("Mul", levels, graph("Gather", reader.steps, "pieces"))
    positions = graph("Slice", reader.positions, [0], graph("Shape", "pieces"), [0])
    states = [graph.norm(graph("Add", bare, positions), reader.norm)]
    for layer in reader.layers:
        assert isinstance(layer, Layer)
        states.append(graph.layer(states[-1], layer))
    last, middle = graph.norm(states[-1], reader.plain), graph.norm(states[-3], reader.plain)
    context = graph("Concat", graph("Slice", last, [0], [1], [0]), graph("Slice", middle, [1], [1 << 20], [0]), axis=0)
    narrow = graph("Gemm", graph("Concat", last, middle, axis=1), reader.narrow.weight.T, reader.narrow.bias)
    cut = STATES[2]
    roles = graph("LogSoftmax", graph("Slice", narrow, [cut], [1 << 20], [1]))
    directions = [graph.unit(context), graph.unit(graph("Sub", bare, reader.centre))]
    graph("Concat", *directions, graph("Slice", narrow, [0], [cut], [1]), roles, axis=1, output="states")
    pieces = helper.make_tensor_value_info("pieces", TensorProto.INT32, ["length"])
    result = helper.make_tensor_value_info("states", TensorProto.FLOAT, ["length", sum(STATES)])
    body = helper.make_graph(graph.nodes, "encoder", [pieces], [result], graph.constants)
    model = helper.make_model(body, opset_imports=[helper.make_opsetid("", OPSET)], ir_version=10)
    return model.SerializeToString(), bytes(graph.weights)


class Judge(nn.Module):
    def __init__(self, reader: Reader) -> None:
        super().__init__()
        self.reader = reader

    def forward(self, prompt: Tensor, skill: Tensor) -> Tensor:
        return self.reader.judge_padded(prompt[None], skill[None], [0 * text[None, :, 0] for text in (prompt, skill)])


@torch.no_grad()
def judge(reader: Reader) -> bytes:
    """`Reader.forward` for one pair, as a graph."""
    file, names = io.BytesIO(), ["prompt", "skill"]
    example = tuple(reader.encode([(0, 5, 6, 7, 2), (0, 5, 6, 7, 8, 9, 2)]))
    axes = {name: {0: f"{name}_length"} for name in names}
    torch.onnx.export(
        Judge(reader).eval(), example, file, input_names=names, dynamic_axes=axes, opset_version=OPSET, dynamo=False
    )
    return file.getvalue()


def piece_table(vocabulary: Vocabulary) -> list[bytes]:
    """The ordinary pieces' bytes, and for each where it ends and its log probability."""
    text, table = bytearray(), bytearray()
    for piece, score in vocabulary.pieces[SPECIALS:]:
        text += piece.encode()
        table += struct.pack("<If", len(text), score)
    return [bytes(text), bytes(table)]


def reader_file(reader: Reader, vocabulary: Vocabulary, fusion: list[float]) -> bytes:
    with torch.no_grad():
        sections = [*piece_table(vocabulary), *encoder(reader), judge(reader), struct.pack(f"<{len(fusion)}f", *fusion)]
    return model_file(sections)
