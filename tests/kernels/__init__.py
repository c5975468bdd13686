"""Every assembly kernel against GMP."""
