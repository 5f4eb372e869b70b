"""Page templates, the stylesheet and all wording."""
