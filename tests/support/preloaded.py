"""What every `emphasis` process would begin with. The process that forks them does it once."""

import gc
from importlib import import_module

gc.disable()  # Collecting among a million new objects only slows the imports.
for name in (
    "emphasis_app.web.server",
    "training.pipeline",
    "spacy",
    "torch._dynamo",
    "transformers.models.bert.modeling_bert",
):
    import_module(name)
import_module("emphasis_core.text.language").detect_language("La primera tecla no espera")
gc.freeze()
gc.enable()
