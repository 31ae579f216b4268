"""What is praised and what is complained of. Every figure and its quotes come from one `Selection` of mentions."""
