"""What a change to a catalog breaks and costs."""
