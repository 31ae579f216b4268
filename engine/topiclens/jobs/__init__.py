"""Long work: done by a worker process, kept on disk by content and settings, and read from there by pages."""
