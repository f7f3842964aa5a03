"""The benchmark: `make bench`, or `make bench ONLY="sheets answers"`. Every run draws from fresh seeds."""
