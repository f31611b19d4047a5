"""Tests for `unittest` to discover."""
