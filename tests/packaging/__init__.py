"""Building, linking, installing and packaging, as a user does them."""
