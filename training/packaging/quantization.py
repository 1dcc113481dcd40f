"""Quantise an ONNX graph, without letting one text's scores depend on its batch.

onnxruntime's dynamic quantisation scales a whole batch of activations by its largest value, so a
text's neighbours would change its scores. Here each piece's activations have a scale of their own.
Weights become int8, or int4 where training has already rounded them so.
"""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from training.learning.int4 import BLOCK_SIZE, rounded_to_int4, to_int4

_SMALLEST_QUANTIZED = 4096
# Processors without VNNI add pairs of products in 16 bits; 7-bit weights cannot overflow that.
_WEIGHT_LEVELS = 63
_STEP: np.ndarray = np.array(1 / 127, np.float32)
_ZERO_POINT: np.ndarray = np.array(128, np.uint8)
_INT4 = {"bits": 4, "block_size": BLOCK_SIZE}
_IN_INT8 = 4  # The level at which MatMulNBits rounds activations, each block with its own scale.
_RUNTIME_DOMAIN = "com.microsoft"
_RUNTIME_OPERATORS = ("MatMulIntegerToFloat", "MatMulNBits", "GatherBlockQuantized")


def quantize(model: onnx.ModelProto) -> onnx.ModelProto:
    """Rewrite every large embedding table and matrix product, in place."""
    graph = model.graph
    rewriter = _Rewriter()
    large = {
        tensor.name: numpy_helper.to_array(tensor)
        for tensor in graph.initializer
        if len(tensor.dims) == 2 and np.prod(tensor.dims) >= _SMALLEST_QUANTIZED
    }
    for node in graph.node:
        if node.op_type == "Gather" and node.input[0] in large:
            rewriter.look_up(large[node.input[0]], node.input[1], node.output[0])
        elif node.op_type == "MatMul" and node.input[1] in large:
            rewriter.multiply(node.input[0], large[node.input[1]], node.output[0])
        else:
            rewriter.nodes.append(node)
    used = {name for node in rewriter.nodes for name in node.input}
    constants = [
        tensor for tensor in (*graph.initializer, *rewriter.constants) if tensor.name in used
    ]
    graph.CopyFrom(
        helper.make_graph(rewriter.nodes, "emphasis", graph.input, graph.output, constants)
    )
    model.opset_import.append(helper.make_opsetid(_RUNTIME_DOMAIN, 1))
    return model


class _Rewriter:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def look_up(self, table: np.ndarray, indices: str, output: str) -> None:
        if _is_int4(table):
            levels, scales = self._int4_constants(table, (len(table), -1))
            inputs = (levels, indices, scales)
            self._add("GatherBlockQuantized", *inputs, output=output, quantize_axis=1, **_INT4)
        else:
            self._look_up_int8(table, indices, output)

    def multiply(self, activations: str, weights: np.ndarray, output: str) -> None:
        if _is_int4(weights.T):
            width, count = weights.shape
            constants = self._int4_constants(weights.T, (count, -1, BLOCK_SIZE // 2))
            sizes = {"K": width, "N": count, "accuracy_level": _IN_INT8, **_INT4}
            self._add("MatMulNBits", activations, *constants, output=output, **sizes)
        else:
            self._multiply_int8(activations, weights, output)

    def _int4_constants(self, rows: np.ndarray, shape: tuple[int, ...]) -> tuple[str, str]:
        """The levels, two to a byte, and the scales."""
        levels, scales = to_int4(rows)
        packed = (levels[..., ::2] | levels[..., 1::2] << 4).reshape(shape)
        widened = self._add("Cast", self._constant(scales), to=TensorProto.FLOAT)
        return self._constant(packed), widened

    def _look_up_int8(self, table: np.ndarray, indices: str, output: str) -> None:
        levels, scales = _to_int8(table, axis=1, levels=127)
        rows = self._add("Gather", self._constant(levels), indices)
        row_scales = self._add("Gather", self._constant(scales), indices)
        self._add("Mul", self._add("Cast", rows, to=TensorProto.FLOAT), row_scales, output=output)

    def _multiply_int8(self, activations: str, weights: np.ndarray, output: str) -> None:
        levels, scales = _to_int8(weights, axis=0, levels=_WEIGHT_LEVELS)
        quantized, piece_scales = self._quantize_by_piece(activations)
        inputs = [self._constant(v) for v in (levels, _STEP, np.ravel(scales), _ZERO_POINT)]
        product = self._add("MatMulIntegerToFloat", quantized, *inputs)
        self._add("Mul", product, piece_scales, output=output)

    def _quantize_by_piece(self, activations: str) -> tuple[str, str]:
        largest = self._add(
            "ReduceMax", self._add("Abs", activations), self._constant(np.array([-1]))
        )
        scales = self._add("Add", largest, self._constant(np.array(1e-12, np.float32)))
        grid = map(self._constant, (_STEP, _ZERO_POINT))
        return self._add("QuantizeLinear", self._add("Div", activations, scales), *grid), scales

    def _constant(self, values: np.ndarray) -> str:
        self.constants.append(
            numpy_helper.from_array(values, f"quantized/constant{len(self.constants)}")
        )
        return self.constants[-1].name

    def _add(
        self, operator: str, *inputs: str, output: str | None = None, **attributes: int
    ) -> str:
        output = output or f"quantized/{operator}{len(self.nodes)}"
        domain = _RUNTIME_DOMAIN if operator in _RUNTIME_OPERATORS else None
        self.nodes.append(
            helper.make_node(operator, inputs, [output], None, None, domain, None, **attributes)
        )
        return output


def _is_int4(rows: np.ndarray) -> bool:
    return rows.shape[1] % BLOCK_SIZE == 0 and np.allclose(rows, rounded_to_int4(rows), atol=1e-6)


def _to_int8(weights: np.ndarray, axis: int, levels: int) -> tuple[np.ndarray, np.ndarray]:
    scales = np.maximum(np.abs(weights).max(axis=axis, keepdims=True), 1e-12) / levels
    return np.round(weights / scales).astype(np.int8), scales.astype(np.float32)
