"""The verdicts as one self-contained HTML page."""
