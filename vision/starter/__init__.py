"""The models that ship with the product."""
