"""The checks of a classifier. Each module asks one question of its probabilities."""
