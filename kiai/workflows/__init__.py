"""What the commands do, for any interface: issuing sheets, receiving work, grading and correcting it."""
