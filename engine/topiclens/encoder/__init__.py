"""The sentence encoder. onnxruntime, tokenizers and huggingface_hub load only when a text has to be encoded."""

from topiclens.encoder.encoder import Encoder, open_encoder
from topiclens.encoder.sources import AUTO, DEFAULT_ENCODER, NO_ENCODER

__all__ = ["AUTO", "DEFAULT_ENCODER", "NO_ENCODER", "Encoder", "open_encoder"]
