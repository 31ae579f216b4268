"""The files of other annotation tools."""
