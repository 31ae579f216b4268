"""The files of an import: gathered, unpacked and decoded, before any format is known."""
