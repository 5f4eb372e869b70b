"""What a page shows, as plain data."""

from reportgen.renderer import selection as selection
