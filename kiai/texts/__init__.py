"""From templates to the words of a sheet, a solution or a piece of feedback."""
