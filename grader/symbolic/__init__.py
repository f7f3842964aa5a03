"""Reading a formula in symbols or probabilities: its tokens, its grammar, and what its equations mean."""
