"""Read predictions from a file: ``table`` finds the cells, ``values`` and ``labels`` read them."""
