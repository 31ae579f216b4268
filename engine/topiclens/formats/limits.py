"""How much TopicLens reads. The laptop corpus is 58 MB in 3,076 files and 240,146 sentences, with 17 topics."""

BYTES = 2_000_000_000
"""Of all the files of one import, as given and again when unpacked."""
FILES = 100_000
ARCHIVE_DEPTH = 3
# Text packs about 4 to 1. Far past that, an archive is refused before it fills the memory.
PACKING_RATIO = 200
ANY_RATIO_BYTES = 100_000_000
JSON_DEPTH = 50
SENTENCES = 2_500_000
SENTENCE_CHARACTERS = 100_000
NAME_CHARACTERS = 1_000
TOPICS = 1_000
COLUMNS = 16_384
SHEET_CELLS = 100_000_000
SPARSE_SHEET_CELLS = 5_000_000
"""Rows times columns, of a sheet that is nearly empty."""
WORKBOOK_BYTES = 1_000_000_000
# A sheet packs about 10 to 1, and into a byte or more for each tag.
WORKBOOK_RATIO = 50
WORKBOOK_TAGS_A_BYTE = 4
ANY_WORKBOOK_BYTES = 50_000_000
ANY_WORKBOOK_TAGS = 500_000
