"""Several models on the same rows: which is better, where, and whether by more than chance."""
