"""The search loop, the rules that tell the algorithms apart, and orientation."""
