"""docs/internals/testing.md says what each folder checks."""
