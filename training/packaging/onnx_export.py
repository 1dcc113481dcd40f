"""Export a member, backbone and heads together, as one quantised ONNX graph."""

import io
import warnings
from copy import deepcopy
from itertools import islice
from pathlib import Path

import onnx
import torch
from tokenizers import Tokenizer
from tokenizers.processors import TemplateProcessing
from torch import Tensor, nn

from emphasis_core.errors import EmphasisError, brief
from emphasis_core.models.onnx_model import GRAPH_FILE, TOKENIZER_FILE
from emphasis_core.models.shapes import span_shapes, word_shapes
from emphasis_core.networks.backbone import Backbone, apply_norm
from emphasis_core.networks.head import Head
from emphasis_core.networks.member import Member
from emphasis_core.networks.span_member import SpanMember, probabilities
from emphasis_core.text.passage import Passage
from training.learning.int4 import round_backbone
from training.packaging.lean_encoder import LAYERS, simplify
from training.packaging.quantization import quantize

_AXES = {
    "ids": {0: "batch", 1: "pieces"},
    "pooling": {0: "batch", 1: "tokens", 2: "pieces"},
    "shapes": {0: "batch", 1: "tokens"},
}


class _Graph(nn.Module):
    """One pass of the backbone, which the heads of all folds read."""

    def __init__(self, member: Member | SpanMember, int4: bool) -> None:
        super().__init__()
        config, (heads, changes) = member.config, zip(*member.folds, strict=True)
        self.heads = nn.ModuleList(deepcopy(heads))  # The member must stay on its own device.
        self.reading = config.reading
        self.output = "shares"
        if config.spans:
            self.output = "outputs"
        elif config.calibrated and config.head.output == "sigmoid":
            self.output = "strengths"
        self.backbone = Backbone(config.backbone.name, config.backbone.revision)
        self.model = self.backbone.model
        if int4:
            round_backbone(self.backbone)
        if changes[0]:
            changes[0].merge_into(self.model)
        simplify(self.model)

    def forward(self, ids: Tensor, pooling: Tensor, shapes: Tensor) -> Tensor:
        numbers, width = self.reading.layer_numbers(self.backbone.depth), self.backbone.width
        layers = LAYERS[self.backbone.family.name](self.model, ids)
        states = torch.cat(list(islice(layers, numbers[0] - 1, numbers[-1])), dim=2)
        vectors = (pooling @ states).reshape(ids.shape[0], -1, len(numbers), width)
        vectors = apply_norm(vectors, self.reading)
        by_fold = [self._read(head, vectors, shapes) for head in self.heads]  # type: ignore[arg-type]
        if len(by_fold) == 1:
            return by_fold[0]
        # As `blend` has it: the folds' mean shares of their mean total.
        stacked = torch.stack(by_fold)
        totals = stacked.sum(dim=-1, keepdim=True)
        return (stacked / totals).mean(dim=0) * totals.mean(dim=0)

    def _read(self, head: Head, vectors: Tensor, shapes: Tensor) -> Tensor:
        logits = head.score(head.mix(head.embed(vectors, shapes)))
        if self.output == "shares":
            return head.log_weights(logits).softmax(dim=-1)
        return probabilities(logits) if self.output == "outputs" else logits.sigmoid()


def check_exportable(family: str) -> None:
    if family not in LAYERS:
        raise EmphasisError(
            f"A {family} backbone cannot be exported to ONNX. Use one of {', '.join(LAYERS)}."
        )


def export_onnx(member: Member | SpanMember, folder: Path, int4: bool) -> None:
    try:
        graph, tokenizer = trace(member, int4), _tokenizer(member.backbone)
    except (AttributeError, RuntimeError) as error:
        raise EmphasisError(
            f"{member.config.backbone.name} cannot be exported to ONNX: {brief(error)}. "
            'Use export = "safetensors", in a new folder.'
        ) from error
    folder.mkdir(parents=True, exist_ok=True)
    onnx.save(quantize(graph), folder / GRAPH_FILE)
    tokenizer.save(str(folder / TOKENIZER_FILE), pretty=False)


def trace(member: Member | SpanMember, int4: bool = False) -> onnx.ModelProto:
    passage = Passage.from_tokens(["Trace", "this", "line", "."])
    pieces, module = member.backbone.split(passage), _Graph(member, int4).cpu().eval()
    shapes = (span_shapes if member.config.spans else word_shapes)(passage)
    shapes = shapes[:, : member.folds[0][0].shape_size]
    inputs = tuple(torch.tensor(x)[None] for x in (pieces.ids, pieces.pooling, shapes))
    graph = io.BytesIO()
    # The newer exporter fixes an LSTM's number of steps, so this uses the tracing one.
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            module,
            inputs,
            graph,  # type: ignore[arg-type]
            input_names=list(_AXES),
            output_names=[module.output],
            dynamic_axes=_AXES | {module.output: _AXES["shapes"]},
            opset_version=20,
            dynamo=False,
        )
    return onnx.load_from_string(graph.getvalue())


def _tokenizer(backbone: Backbone) -> Tokenizer:
    """One that adds a decoder's first piece by itself, as `Backbone.split` does."""
    tokenizer = deepcopy(backbone.tokenizer.backend_tokenizer)
    for number in backbone.added_start:
        start = tokenizer.id_to_token(number)
        tokenizer.post_processor = TemplateProcessing(f"{start} $A", None, [(start, number)])
    return tokenizer
