"""From a typed message to a verdict."""
