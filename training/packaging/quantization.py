"""Make an ONNX graph int8, without letting one text's scores depend on its batch.

onnxruntime's dynamic quantisation scales a whole batch of activations by its largest value, so a
text's neighbours would change its scores. Here each piece's activations have a scale of their own.
"""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

_SMALLEST_QUANTIZED = 4096
# Processors without VNNI add pairs of products in 16 bits; 7-bit weights cannot overflow that.
_WEIGHT_LEVELS = 63
_STEP: np.ndarray = np.array(1 / 127, np.float32)
_ZERO_POINT: np.ndarray = np.array(128, np.uint8)
_RUNTIME_DOMAIN = "com.microsoft"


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
        levels, scales = _to_int8(table, axis=1, levels=127)
        rows = self._add("Gather", self._constant(levels), indices)
        row_scales = self._add("Gather", self._constant(scales), indices)
        self._add("Mul", self._add("Cast", rows, to=TensorProto.FLOAT), row_scales, output=output)

    def multiply(self, activations: str, weights: np.ndarray, output: str) -> None:
        levels, scales = _to_int8(weights, axis=0, levels=_WEIGHT_LEVELS)
        quantized, piece_scales = self._quantize_by_piece(activations)
        inputs = [self._constant(v) for v in (levels, _STEP, np.ravel(scales), _ZERO_POINT)]
        product = self._add("MatMulIntegerToFloat", quantized, *inputs)
        self.nodes[-1].domain = _RUNTIME_DOMAIN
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
            numpy_helper.from_array(values, f"int8/constant{len(self.constants)}")
        )
        return self.constants[-1].name

    def _add(
        self, operator: str, *inputs: str, output: str | None = None, **attributes: int
    ) -> str:
        output = output or f"int8/{operator}{len(self.nodes)}"
        self.nodes.append(
            helper.make_node(operator, inputs, [output], None, None, None, None, **attributes)
        )
        return output


def _to_int8(weights: np.ndarray, axis: int, levels: int) -> tuple[np.ndarray, np.ndarray]:
    scales = np.maximum(np.abs(weights).max(axis=axis, keepdims=True), 1e-12) / levels
    return np.round(weights / scales).astype(np.int8), scales.astype(np.float32)
