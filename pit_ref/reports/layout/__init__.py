"""A layered layout (Sugiyama, Tagawa and Toda 1981): layers, order, places, then routes."""
