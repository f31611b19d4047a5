__all__ = ["listed"]
