"""File formats, one module each, and the functions that choose among them.

Reading, beyond what docs/formats.md says:

- Hidden files, READMEs, licences and lists of label names are passed over. XML that is not SemEval's is refused.
- Any encoding but Unicode is a guess, which can fail on a short file.
- A sentence ends at any script's full stop, with an emoji that follows it, and at `<br>`. Plain text that is not
  split has a sentence a line.
- Document ids are text, and a repeated one becomes `id (2)`.
- A corpus allows several topics a sentence if any sentence or vote has several, or none. Each span's topic is then one
  of its sentence's, and gold is each topic that most annotators gave.

Writing:

- A table has a column only if a row needs it, and other keys become text. The user's own column with one of our names,
  such as `votes`, becomes `votes (column)`.
- The list of changes has `added` and `removed` topics, and sentiments before and after, if the corpus has them.
- `laptop` may add `topiclens-index.json`, which restores the names of topics and documents. `conll` loses ids and
  spacing, and the tools' formats lose the line breaks between sentences.
- A set-aside sentence comes back marked, unless someone has labelled it. A typed label does not undo a decision in the
  workspace. Neither that mark nor `conflict_choices` is in `conll` or `laptop`. A choice may have `spans`, `labels`
  and `sentiment`.
"""

from topiclens.formats.carrying import losses
from topiclens.formats.catalogue import FORMATS, WRITABLE, Format
from topiclens.formats.labels import merge_similar_labels, similar_labels
from topiclens.formats.options import OFFSET_UNITS, ROLES, ColumnsError, Options, ParsedFile
from topiclens.formats.reading import read_corpus, read_path, read_uploads
from topiclens.formats.writing import output_format, render, write_corpus

__all__ = [
    "FORMATS",
    "OFFSET_UNITS",
    "ROLES",
    "WRITABLE",
    "ColumnsError",
    "Format",
    "Options",
    "ParsedFile",
    "losses",
    "merge_similar_labels",
    "output_format",
    "read_corpus",
    "read_path",
    "read_uploads",
    "render",
    "similar_labels",
    "write_corpus",
]
