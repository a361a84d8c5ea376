"""The general test: a linear test prunes, and a flexible one checks it where it may mislead."""
