"""Hiding people's heads in pictures that leave the portal."""
