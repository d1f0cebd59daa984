"""Files as users wrote them: reading, locating and editing."""
