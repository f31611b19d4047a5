"""What davit offers beyond the standard library."""
