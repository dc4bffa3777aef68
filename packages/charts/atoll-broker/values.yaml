# This chart takes no values.
