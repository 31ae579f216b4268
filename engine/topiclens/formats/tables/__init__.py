"""Tables and flat records, and the rules that give their columns roles."""
