"""Graphs as shapes, and shapes as SVG or PNG."""
