"""The files of other annotation tools.

- Offsets count UTF-16 units in doccano, and code points elsewhere. Another unit is used if it alone fits the text. A
  span that misses its own copy of the text is moved there, and one outside its text is an error.
- Of topics whose spans touch equally many words, the first is the main one.
- A curator overrules the votes. Skipped annotations and other models' predictions give no label.
- Label Studio's labels may be on `Text` or on `Paragraphs`.
- doccano's fastText files do not show where a label with a space ends, so its JSONL is the one to export.

`tests/formats/tools/test_real_readers.py` tries our exports in the tools' own readers, where they are installed.
"""
