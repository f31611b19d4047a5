"""SystemExit runs `finally` blocks, and its code is the exit status."""
# test-status: 3

try:
    raise SystemExit(259)
except Exception:
    print("not an Exception")
finally:
    print("cleaned up")
