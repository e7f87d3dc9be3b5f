"""Group copies into families, and flag what a curator should see in them."""
