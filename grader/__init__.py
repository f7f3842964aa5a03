"""Reading typed answers and marking them against a frozen variant."""
