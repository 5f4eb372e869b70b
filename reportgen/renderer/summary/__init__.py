"""Page one as plain data, which the page, the card, the email and the terminal all show."""
