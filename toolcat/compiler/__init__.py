"""From a catalog to one target's payload, with the way back."""
