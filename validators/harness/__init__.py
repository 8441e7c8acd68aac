"""Measures a gate on tasks with known answers. Pure: no service, no file, no clock."""
