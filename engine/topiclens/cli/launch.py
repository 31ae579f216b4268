def app() -> None:
    """Open the app."""
