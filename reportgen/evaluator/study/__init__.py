"""What is asked of the tables, and which rows answer it."""
