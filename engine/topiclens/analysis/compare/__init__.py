"""Two sources of labels, side by side.

To tell which is better, the disagreements are ordered by a hash of their sentences' keys, so any start of that order
is a random sample, also after a merge or a newer version. Only the answers before the first unanswered sentence
count. An answer favours the source that it follows on more of the points in dispute: the topics that only one gives,
and the sentiments on which they differ. A tie is *neither*, and unsure is *both*. Both kinds count in every share,
and narrow the lead.

Each range is a 95% confidence sequence: it holds after all answers at once, so looking and stopping cannot bend it.
It rules out the values against which a bet, mixed over Beta(2, 2), has grown twentyfold (Ville's inequality). A
winner is named once the range of the lead leaves out 0, which takes nine answers at the least. The lead times the
number of disagreements is the lead over the whole corpus. The answers are taken as right.
"""
