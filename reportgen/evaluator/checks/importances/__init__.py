"""What models fitted on each table rely on, and how far they agree."""
