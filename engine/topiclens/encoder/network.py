"""An ONNX network with its tokenizer.

Texts are encoded one a call, because in a quantised network a vector depends on the rest of its batch. A network's
own output `sentence_embedding` is used in the place of the mean over the tokens. A long text is read in windows, of
128 tokens for the default encoder and never over 256.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime
from joblib import cpu_count
from tokenizers import Tokenizer

from topiclens.arrays import Floats
from topiclens.encoder.sources import Files
from topiclens.errors import TopicLensError

_LONGEST_WINDOW = 256  # in tokens. Sentence encoders are trained on no more, and most fail above 512
_UNKNOWN_TOKENS = ("[UNK]", "<unk>")
_SILENT = 4


class Network:
    def __init__(self, files: Files) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the cores take a text each, which is faster than sharing one
        options.log_severity_level = _SILENT
        at_fault = files.tokenizer
        try:
            self._tokenizer = Tokenizer.from_file(str(files.tokenizer))
            self._window = min((self._tokenizer.truncation or {}).get("max_length", np.inf), _LONGEST_WINDOW)
            self._tokenizer.no_padding()
            self._tokenizer.no_truncation()
            self._unknown = {self._tokenizer.token_to_id(token) for token in _UNKNOWN_TOKENS}
            marked = self._tokenizer.encode("a")
            first = marked.special_tokens_mask.index(0)
            last = len(marked) - marked.special_tokens_mask[::-1].index(0)
            self._opening, self._closing = marked.ids[:first], marked.ids[last:]
            at_fault = files.network
            self._session = onnxruntime.InferenceSession(str(files.network), options, ["CPUExecutionProvider"])
            self._inputs = {one.name for one in self._session.get_inputs()}
            outputs = [one.name for one in self._session.get_outputs()]
            self._output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]
            if self._output == "logits":
                raise ValueError("it gives scores, not vectors")
            [self.dimensions] = self._vector("Is this an encoder?").shape
        except Exception as error:  # both libraries raise plain Exception
            reason = str(error).strip().partition("\n")[0].rpartition(" : ")[2].rstrip(".")
            raise TopicLensError(f"{at_fault} is damaged, or is not part of a sentence encoder: {reason}.") from error

    def vectors(self, texts: Sequence[str]) -> Floats:
        """(texts, dimensions). One text a call, since in a quantised network a vector depends on its batch."""
        found = np.empty((len(texts), self.dimensions), dtype=np.float16)
        waiting = iter(range(len(texts)))

        def work() -> None:
            for at in waiting:
                found[at] = self._vector(texts[at])

        threads = min(cpu_count(), len(texts))
        with ThreadPoolExecutor(threads) as pool:
            for worker in [pool.submit(work) for _ in range(threads)]:
                worker.result()
        return found

    def can_read(self, text: str) -> bool:
        """Whether its vocabulary covers at least half of the text's characters."""
        tokens = self._tokenizer.encode(_encodable(text), add_special_tokens=False)
        lengths = [stop - start for start, stop in tokens.offsets]
        unknown = sum(length for token, length in zip(tokens.ids, lengths, strict=True) if token in self._unknown)
        return 2 * unknown <= sum(lengths)

    def _vector(self, text: str) -> Floats:
        """The mean over all tokens, at unit length. A long text is read in equal windows."""
        ids = self._tokenizer.encode(_encodable(text), add_special_tokens=False).ids
        room = self._window - len(self._opening) - len(self._closing)
        count = max(1, -(-len(ids) // room))
        total = self._pooled(ids[: len(ids) // count])
        for window in range(1, count):
            total += self._pooled(ids[window * len(ids) // count : (window + 1) * len(ids) // count])
        unit: Floats = total / (np.sqrt(total @ total) or 1)
        return unit

    def _pooled(self, ids: list[int]) -> Floats:
        tokens = np.array([self._opening + ids + self._closing or [0]], dtype=np.int64)
        offered = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": np.zeros_like(tokens)}
        [[output]] = self._session.run([self._output], {name: offered[name] for name in self._inputs & offered.keys()})
        pooled: Floats = output.mean(axis=0) if output.ndim == 2 else output
        return pooled


def _encodable(text: str) -> str:
    """Without lone surrogates, which the tokenizer refuses."""
    return text.encode("utf-8", "replace").decode()
