# Deleted.
