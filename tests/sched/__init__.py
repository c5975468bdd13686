"""Strategies, schedules and the thread pool."""
