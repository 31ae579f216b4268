"""Working together: roles, sharing out work, and what each person said."""
