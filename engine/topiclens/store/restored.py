"""A backup cannot know which tokens were revoked after it was made, so all of its tokens wait to be confirmed.

Such a token has a mark before its hash. No release then recognises it, whatever the format of the backup.
"""

from sqlite3 import Connection

MARK = "unconfirmed:"
IS_MARKED = f"hash LIKE '{MARK}%'"


def suspend_tokens(copy: Connection) -> None:
    with copy:
        copy.execute(f"UPDATE tokens SET hash = ? || hash WHERE NOT {IS_MARKED}", [MARK])
