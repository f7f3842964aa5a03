"""Reading the kinds of answer that have a syntax of their own. Numbers are in `grader.numbers`."""
