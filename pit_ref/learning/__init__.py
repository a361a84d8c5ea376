"""Running an algorithm for a user: limits, threads, remembered answers, noisy orientation."""
