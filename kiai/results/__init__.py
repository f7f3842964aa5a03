"""From what is stored to marks and a review list. Nothing here writes, and nothing reads a clock."""
