"""Export a member, backbone and head together, as one int8 ONNX graph."""

import io
import warnings
from copy import deepcopy
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from emphasis_core.errors import EmphasisError, brief
from emphasis_core.models.onnx_model import GRAPH_FILE, TOKENIZER_FILE
from emphasis_core.models.shapes import span_shapes, word_shapes
from emphasis_core.networks.backbone import Backbone, apply_norm
from emphasis_core.networks.member import Member
from emphasis_core.networks.span_member import SpanHead, SpanMember, probabilities
from emphasis_core.text.passage import Passage
from training.packaging.lean_encoder import LeanLayer
from training.packaging.quantization import quantize

_AXES = {
    "ids": {0: "batch", 1: "pieces"},
    "pooling": {0: "batch", 1: "tokens", 2: "pieces"},
    "shapes": {0: "batch", 1: "tokens"},
}
EXPORTABLE_FAMILIES = ("BERT", "RoBERTa", "XLM-RoBERTa")


class _Graph(nn.Module):
    def __init__(self, member: Member | SpanMember) -> None:
        super().__init__()
        ((head, changes),) = member.folds
        self.head = deepcopy(head)  # The graph moves to the CPU, and the member must stay behind.
        self.calibrated = member.config.calibrated and member.config.head.output == "sigmoid"
        self.reading = member.config.reading
        self.backbone = Backbone(member.config.backbone.name, member.config.backbone.revision)
        self.model = self.backbone.model
        if changes:
            changes.merge_into(self.model)
        layers = self.model.get_submodule(self.backbone.family.layers or "")
        for name, layer in layers.named_children():
            layers.set_submodule(name, LeanLayer(layer))

    def forward(self, ids: Tensor, pooling: Tensor, shapes: Tensor) -> Tensor:
        states = self.backbone.hidden_states(ids, None, self.reading)
        layers, width = int(states.shape[2]), self.backbone.width
        vectors = (pooling @ states.flatten(2)).reshape(ids.shape[0], -1, layers, width)
        hidden = self.head.embed(apply_norm(vectors, self.reading), shapes)
        logits = self.head.score(self.head.mix(hidden))
        if isinstance(self.head, SpanHead):
            return probabilities(logits)
        return (
            logits.sigmoid() if self.calibrated else self.head.log_weights(logits).softmax(dim=-1)
        )


def check_exportable(family: str) -> None:
    if family not in EXPORTABLE_FAMILIES:
        raise EmphasisError(
            f"A {family} backbone cannot be exported to ONNX. "
            f"Use one of {', '.join(EXPORTABLE_FAMILIES)}."
        )


def export_onnx(member: Member | SpanMember, folder: Path) -> None:
    try:
        graph, tokenizer = trace(member), member.backbone.tokenizer.backend_tokenizer
    except (AttributeError, RuntimeError) as error:
        raise EmphasisError(
            f"{member.config.backbone.name} cannot be exported to ONNX: {brief(error)}. "
            'Use export = "safetensors", in a new folder.'
        ) from error
    onnx.save(quantize(graph), folder / GRAPH_FILE)
    tokenizer.save(str(folder / TOKENIZER_FILE), pretty=False)


def trace(member: Member | SpanMember) -> onnx.ModelProto:
    passage = Passage.from_tokens(["Trace", "this", "line", "."])
    pieces = member.backbone.split(passage)
    module = _Graph(member).cpu().eval()
    has_spans = isinstance(member, SpanMember)
    shapes = (span_shapes if has_spans else word_shapes)(passage)[:, : module.head.shape_size]
    inputs = tuple(torch.tensor(x)[None] for x in (pieces.ids, pieces.pooling, shapes))
    graph = io.BytesIO()
    output = "outputs" if has_spans else "strengths" if module.calibrated else "shares"
    # The newer exporter fixes an LSTM's number of steps, so this uses the tracing one.
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            module,
            inputs,
            graph,  # type: ignore[arg-type]
            input_names=list(_AXES),
            output_names=[output],
            dynamic_axes=_AXES | {output: _AXES["shapes"]},
            opset_version=20,
            dynamo=False,
        )
    return onnx.load_from_string(graph.getvalue())
