"""HTML, PDF, the card and the email."""
