"""Vector files and NIST's response files.  Nothing here needs Sage or a build."""
