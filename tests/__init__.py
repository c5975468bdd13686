"""docs/testing.md says what each folder checks."""
