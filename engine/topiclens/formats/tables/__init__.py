"""Tables and flat records, and the rules that give their columns roles.

They hold for CSV, TSV, workbooks, Parquet and JSON records alike.

1. No row is lost or invented. The separator and the header are found by content. Titles, further header rows and a row
   of totals are left out with a warning. A formula is read as its stored result. The sheet is the longest visible one
   with a known header.
2. A column that the user names is used, or the file is refused with the reason.
3. Other columns get a role by their name, in any case and spacing, or by strong evidence (`guessing`). The text is the
   one column of prose, a tool's second question is the sentiment if all its answers are such, and a `user` is the
   annotator if texts come again under other users. Between equally likely columns the user is asked, or none is taken.
4. A sentence keeps all its topics in order. A vector numbers them from 0, a path such as
   `{"taxonomy": [["Food", "Soup"]]}` is the one topic `Food > Soup`, a span may be an object with `start`, `end` and
   `label`, and `[{"value": "Food", "user_id": "u1"}]` is each annotator's answer. A sentiment column has one word for
   all of a sentence's topics, or one for each.
5. Rows that repeat one item are one sentence. If at least 3% repeat, an id for each row does not keep them apart.
6. An empty label is unlabelled, and an empty list is no topic. Annotation tools also write an empty list for a text
   that nobody opened, so there it is unlabelled. `NA` and `01` are labels, but a file with only `-1` is unlabelled.
"""
