"""Lay a tuned member's changes over a shared backbone for the length of one pass."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial

from torch import Tensor, nn
from torch.nn.functional import linear
from transformers.pytorch_utils import Conv1D

from emphasis_core.networks.weights import Weights


@dataclass(frozen=True)
class TunedWeights:
    """Full tuning replaces whole weights. LoRA adds two thin factors to some linear maps."""

    weights: Weights
    adapters: Mapping[str, tuple[Tensor, Tensor]]
    """By module: the factor down to the adapter's rank, and the scaled one back up."""

    @classmethod
    def from_stored(cls, tuned: Weights, lora_scale: float) -> "TunedWeights":
        modules = [name.removesuffix(".lora_A") for name in tuned if name.endswith(".lora_A")]
        return cls(
            {name: weight for name, weight in tuned.items() if ".lora_" not in name},
            {m: (tuned[f"{m}.lora_A"], lora_scale * tuned[f"{m}.lora_B"]) for m in modules},
        )

    @contextmanager
    def adapting(self, model: nn.Module) -> Iterator[None]:
        """The adapters run beside their maps, which costs a few percent of the pass.

        Merged, they would need either a private copy of the maps or a rewrite of them on each pass.
        """
        with ExitStack() as hooks:
            for module, factors in self.adapters.items():
                hook = partial(_add_adapter, *factors)
                hooks.enter_context(model.get_submodule(module).register_forward_hook(hook))
            yield

    def merge_into(self, model: nn.Module) -> None:
        """Make the changes for good, in a model that nobody else uses."""
        model.load_state_dict(self.weights, strict=False)
        for module, (down, up) in self.adapters.items():
            linear_map = model.get_submodule(module)
            change = (up @ down).T if isinstance(linear_map, Conv1D) else up @ down
            linear_map.get_parameter("weight").data += change


def _add_adapter(
    down: Tensor, up: Tensor, _map: nn.Module, inputs: tuple[Tensor, ...], output: Tensor
) -> Tensor:
    return output + linear(linear(inputs[0], down), up)
