"""The papers' claims, tested by measurement."""

from .verification import Verification, verify

__all__ = ["Verification", "verify"]
