"""Other libraries' routines, in the forms that the tasks take.

A report quotes these functions for sending upstream. So each uses nothing of this package, and
imports what it needs beyond networkx and numpy. Settings are the library's defaults, except that
depth is unlimited and there is one thread and no progress bar. A learner that takes an oracle but
insists on data gets a table that it never reads.
"""
