"""`make model` and `make predict`: cycle counts from llvm-mca."""
