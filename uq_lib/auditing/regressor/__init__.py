"""The checks of a regressor. Each module asks one question of its intervals."""
